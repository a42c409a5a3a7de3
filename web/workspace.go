package web

import (
	"strconv"
	"strings"

	"basislab/internal/lab"
	"basislab/internal/message"
)

// needWorkspace starts a workspace when there is first something to keep.
func (s *server) needWorkspace(r *request) error {
	if r.workspace != "" {
		return nil
	}
	return s.enter(r, "")
}

func (s *server) mayUpload(r *request) bool { return r.workspace != "" || s.lab.IsOpen() }

func (s *server) home(r *request) error { return r.render(homePage(s.mayUpload(r))) }

// workspaceView is one page of each of a workspace's lists.
type workspaceView struct {
	id       lab.Workspace
	runs     lab.List[lab.Run]
	studies  lab.List[lab.Study]
	datasets lab.List[lab.DatasetEntry]
	keys     []lab.Key
	// losses is by the ID of the workspace, or of an item in one of the lists.
	losses map[string]lab.Loss
}

func (v workspaceView) itemIDs() []string {
	var ids []string
	for _, run := range v.runs.Items {
		ids = append(ids, run.ID)
	}
	for _, study := range v.studies.Items {
		ids = append(ids, study.ID)
	}
	for _, dataset := range v.datasets.Items {
		ids = append(ids, dataset.ID)
	}
	return ids
}

func (s *server) workspace(r *request) (err error) {
	const perPage = 30
	ctx := r.Context()
	page := func(list string) lab.Page { return lab.Page{After: r.FormValue(list), Limit: perPage} }
	v := workspaceView{id: r.workspace}
	if v.runs, err = s.lab.Runs(ctx, v.id, page("runs")); err != nil {
		return err
	}
	if v.datasets, err = s.lab.Datasets(ctx, v.id, page("datasets")); err != nil {
		return err
	}
	if v.studies, err = s.lab.Studies(ctx, v.id, page("studies")); err != nil {
		return err
	}
	if v.keys, err = s.lab.Keys(ctx, v.id, s.key(r)); err != nil {
		return err
	}
	if v.losses, err = s.lab.Losses(ctx, v.id, v.itemIDs()); err != nil {
		return err
	}
	if v.id != "" {
		s.setKey(r, s.key(r)) // a workspace in use never expires
	}
	return r.render(workspacePage(v))
}

// deletionQuestion asks whether to delete something, such as "this table", and says what goes with it.
func deletionQuestion(subject string, loss lab.Loss) string {
	var parts []string
	add := func(count int, one, many string) {
		if count == 1 {
			parts = append(parts, "1 "+one)
		} else if count > 1 {
			parts = append(parts, strconv.Itoa(count)+" "+many)
		}
	}
	add(loss.Tables, "table", "tables")
	add(loss.Runs, "run", "runs")
	add(loss.Studies, "study", "studies")
	add(loss.Fits, "study fit", "study fits")
	add(loss.Links, "share link", "share links")
	add(loss.Keys, "key", "keys")

	question := "Delete " + subject + "? Nothing else goes with it."
	if len(parts) > 0 {
		question = "Delete " + subject + ", with its " + listInWords(parts) + "?"
	}
	if loss.Comparisons > 0 {
		question += " It also disappears from " + message.Count(loss.Comparisons, "comparison") + "."
	}
	if loss.Compared > 0 {
		question += " The " + message.Count(loss.Compared, "run") + " that it compares will stay."
	}
	return question + " This cannot be undone."
}

// listInWords gives "a, b and c".
func listInWords(parts []string) string {
	last := len(parts) - 1
	if last == 0 {
		return parts[0]
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}

func (s *server) deleteWorkspace(r *request) error {
	return r.redirect("/workspace", s.lab.DeleteWorkspace(r.Context(), r.workspace))
}

func (s *server) renameRun(r *request) error {
	_, err := s.lab.RenameRun(r.Context(), r.workspace, r.id(), r.FormValue("name"))
	return r.redirect("/workspace", err)
}

func (s *server) renameDataset(r *request) error {
	_, err := s.lab.ChangeDataset(r.Context(), r.workspace, r.id(), lab.DatasetChange{Name: new(r.FormValue("name"))})
	return r.redirect("/workspace", err)
}

func (s *server) deleteRun(r *request) error {
	return r.redirect("/workspace", s.lab.DeleteRun(r.Context(), r.workspace, r.id()))
}

func (s *server) deleteDataset(r *request) error {
	return r.redirect("/workspace", s.lab.DeleteDataset(r.Context(), r.workspace, r.id()))
}
