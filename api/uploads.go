package api

import (
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"basislab/internal/transport"
	"basislab/models/table"
)

// tableForm is a file, with the settings for reading it.
type tableForm = huma.MultipartFormFiles[struct {
	File       huma.FormFile `form:"file" required:"true"`
	Delimiter  string        `form:"delimiter" required:"false" doc:"comma, semicolon, tab, pipe or space."`
	Decimal    string        `form:"decimal" required:"false" doc:"point or comma."`
	Header     string        `form:"header" required:"false" doc:"The line of the column names; -1 for none."`
	DateOrder  string        `form:"date_order" required:"false" doc:"day-first or month-first."`
	Encoding   string        `form:"encoding" required:"false" doc:"Such as windows-1252, if it is not UTF-8."`
	Sheet      string        `form:"sheet" required:"false" doc:"The sheet of a workbook."`
	Missing    string        `form:"missing" required:"false" doc:"More marks for a missing value, separated by semicolons."`
	NotMissing string        `form:"not_missing" required:"false" doc:"Real values that look like such marks, separated by semicolons."`
	Skip       string        `form:"skip" required:"false" doc:"Lines that are no part of the table, such as 2,5-9,120-."`
}]

// openTable returns the file, which the caller must close, and how to read it.
func openTable(form *tableForm) (huma.FormFile, table.Options, error) {
	reading, err := table.ParseOptions(form.Form.Value)
	return form.Data().File, reading, err
}

// receiveUpload reads an upload's form before huma does, which would call every failure the client's, a full disk too.
func (s *server) receiveUpload(ctx huma.Context, next func(huma.Context)) {
	if limitsOf(ctx.Operation()) == transport.Upload {
		request, _ := humachi.Unwrap(ctx)
		err := request.ParseMultipartForm(humachi.MultipartMaxMemory)
		if err != nil && !errors.Is(err, http.ErrNotMultipart) {
			s.refuse(ctx, transport.BrokenUpload(err))
			return
		}
	}
	next(ctx)
}

// removeUploads deletes the temporary files that huma leaves behind.
func removeUploads(ctx huma.Context, next func(huma.Context)) {
	request, _ := humachi.Unwrap(ctx)
	defer func() {
		if request.MultipartForm != nil {
			_ = request.MultipartForm.RemoveAll()
		}
	}()
	next(ctx)
}
