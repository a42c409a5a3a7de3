package web

import (
	"bytes"
	"errors"
	"io"
	"mime/multipart"
	"sync"

	"basislab/internal/message"
	"basislab/internal/transport"
	"basislab/models/table"
	"basislab/web/ui"
)

// fileBytesInMemory is how much of a form's files is held in memory; the rest goes to temporary files.
const fileBytesInMemory = 1 << 20

var errPastedTooLarge = message.Errorf(
	"the pasted text is larger than %d MB; save it as a file, and choose that", ui.MaxPastedBytes>>20)

// uploadedFile is a form's file or pasted text, with the settings by which the form says to read a table.
type uploadedFile struct {
	name    string
	content io.ReadCloser
	reading table.Options
}

func (f uploadedFile) close() { _ = f.content.Close() } // It was only read.

// uploadedFile reads a form that carries a file. The caller must close that.
func (r *request) uploadedFile() (uploadedFile, error) {
	if err := r.parseUpload(); err != nil {
		return uploadedFile{}, err
	}
	reading, err := table.ParseOptions(r.Form)
	if err != nil {
		return uploadedFile{}, err
	}
	content, header, err := r.FormFile("file")
	if err != nil {
		return uploadedFile{}, transport.BrokenUpload(err)
	}
	return uploadedFile{name: header.Filename, content: content, reading: reading}, nil
}

// removeUploads deletes the temporary files of a form, if it had any.
func (r *request) removeUploads() {
	if r.MultipartForm != nil {
		_ = r.MultipartForm.RemoveAll()
	}
}

// parseUpload is ParseMultipartForm, but for the field named pasted, which becomes the form's file. As a field it
// would be held in memory, outside the request's lease, and be refused above 10 MB.
func (r *request) parseUpload() error {
	parts, err := r.MultipartReader()
	if err != nil {
		return transport.BrokenUpload(err)
	}
	form, err := readForm(parts)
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

// readForm has the standard library read the form, from a pipe into which copyParts rewrites it.
func readForm(parts *multipart.Reader) (*multipart.Form, error) {
	from, to := io.Pipe()
	rewritten := multipart.NewWriter(to)
	var copying sync.WaitGroup
	copying.Go(func() {
		to.CloseWithError(copyParts(rewritten, parts))
	})
	form, err := multipart.NewReader(from, rewritten.Boundary()).ReadForm(fileBytesInMemory)
	_ = from.Close() // This ends the copying, if the reading stopped early.
	copying.Wait()
	return form, err
}

// copyParts copies a form, with the pasted text as a file.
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
