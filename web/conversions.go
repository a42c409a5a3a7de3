package web

import (
	"cmp"
	"strconv"
	"strings"

	"basislab/internal/message"
	"basislab/models/sphere"
)

func (s *server) convert(r *request) error {
	tolerance, err := strconv.ParseFloat(cmp.Or(strings.TrimSpace(r.FormValue("tolerance")), "0"), 64)
	if err != nil {
		return message.Errorf("the tolerance must be a number, such as 0.02")
	}
	run, err := s.lab.Convert(r.Context(), r.workspace, r.id(), sphere.Conversion{
		To: r.FormValue("to"), Tolerance: tolerance, WholeSphere: r.FormValue("whole_sphere") != "", FineTune: r.FormValue("fine_tune") != "",
	})
	return r.redirect("/runs/"+run.ID, err)
}
