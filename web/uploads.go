package web

import (
	"bytes"
	"errors"
	"io"
	"mime/multipart"

	"basislab/internal/message"
	"basislab/internal/transport"
	"basislab/models/table"
	"basislab/web/ui"
)

const (
	// fileBytesInMemory is how much of a form's files is held in memory; the rest goes to temporary files.
	fileBytesInMemory = 1 << 20
)

var errPastedTooLarge = message.Errorf("the pasted text is larger than %d MB; save it as a file, and choose that", ui.MaxPastedBytes>>20)

// tableFile returns a form's file or pasted text, which the caller must close, and how to read it.
func (r *request) tableFile() (file io.ReadCloser, name string, reading table.Options, err error) {
	if err := r.parseUpload(); err != nil {
		return nil, "", reading, err
	}
	if reading, err = table.ParseOptions(r.Form); err != nil {
		return nil, "", reading, err
	}
	file, header, err := r.FormFile("file")
	if err != nil {
		return nil, "", reading, transport.BrokenUpload(err)
	}
	return file, header.Filename, reading, nil
}

// parseUpload is ParseMultipartForm, but for the field named pasted, which becomes the form's file. As a field it
// would be held in memory, outside the request's lease, and be refused above 10 MB.
func (r *request) parseUpload() error {
	parts, err := r.MultipartReader()
	if err != nil {
		return transport.BrokenUpload(err)
	}
	from, to := io.Pipe()
	rewritten := multipart.NewWriter(to)
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		to.CloseWithError(copyParts(rewritten, parts))
	}()
	form, err := multipart.NewReader(from, rewritten.Boundary()).ReadForm(fileBytesInMemory)
	_ = from.Close()
	<-copied
	if errors.Is(err, errPastedTooLarge) {
		return errPastedTooLarge
	}
	if err != nil {
		return transport.BrokenUpload(err)
	}
	r.MultipartForm = form
	r.Form = r.URL.Query()
	for field, values := range form.Value {
		r.Form[field] = append(r.Form[field], values...)
	}
	return nil
}

func copyParts(to *multipart.Writer, from *multipart.Reader) error {
	for {
		part, err := from.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a body that was cut short
			return to.Close()
		}
		if err != nil {
			return err
		}
		destination, err := createPart(to, part)
		if err != nil {
			return err
		}
		if _, err := io.Copy(destination, part); err != nil {
			return err
		}
	}
}

func createPart(form *multipart.Writer, like *multipart.Part) (io.Writer, error) {
	if like.FormName() != "pasted" {
		return form.CreatePart(like.Header)
	}
	file, err := form.CreateFormFile("file", "pasted.txt")
	return &pastedText{file: file}, err
}

// pastedText holds text to the limit. It does not count the carriage return that a browser adds to each line.
type pastedText struct {
	file io.Writer
	size int
}

func (p *pastedText) Write(text []byte) (int, error) {
	p.size += len(text) - bytes.Count(text, []byte("\r"))
	if p.size > ui.MaxPastedBytes {
		return 0, errPastedTooLarge
	}
	return p.file.Write(text)
}
