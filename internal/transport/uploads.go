package transport

import (
	"errors"
	"io"
	"net/http"

	"basislab/internal/diskguard"
	"basislab/internal/lab"
	"basislab/internal/message"
)

// BrokenUpload words the failure to read a multipart form. A limit or a full disk keeps its own error.
func BrokenUpload(err error) error {
	if isOverLimit(err) || diskguard.IsFull(err) {
		return err
	}
	return message.Errorf("no whole file arrived; choose one and try again")
}

// FormFiles opens the files of a request's multipart form, by the names of their fields.
func FormFiles(r *http.Request) lab.FileOpener {
	return func(field string) (io.ReadCloser, string, error) {
		file, header, err := r.FormFile(field)
		if errors.Is(err, http.ErrMissingFile) || errors.Is(err, http.ErrNotMultipart) {
			return nil, "", lab.ErrNoFile
		}
		if err != nil {
			return nil, "", BrokenUpload(err)
		}
		return file, header.Filename, nil
	}
}
