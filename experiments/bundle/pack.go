package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"basislab/experiments/views"
)

// maxDescribedUnits bounds the cards of a model that has a unit for each row.
const maxDescribedUnits = 240

// Pack returns the zip: the record, the model file, the metrics and each plot's numbers.
func Pack(record Record, model []byte, result *views.Source) ([]byte, error) {
	documents, err := plots(result)
	if err != nil {
		return nil, err
	}
	record.Format = format
	documents[recordFile] = record
	documents["metrics.json"] = result.Summary

	files := map[string][]byte{modelFile: model}
	if record.Source != nil {
		files[sourceFile] = record.Source
	}
	for name, document := range documents {
		files[name], err = json.MarshalIndent(document, "", " ")
		if err != nil {
			return nil, err
		}
	}
	return compress(files)
}

// plots computes the views of each tab that applies to the result, by the names of their files.
func plots(result *views.Source) (map[string]any, error) {
	documents := map[string]any{}
	for _, tab := range result.Chapters() {
		for _, view := range tab.Views {
			for name, selection := range filesOf(view, result.Summary.Units) {
				numbers, err := view.Numbers.Compute(result, selection)
				if err != nil {
					return nil, err
				}
				documents[name] = numbers
			}
		}
	}
	return documents, nil
}

// filesOf names a view's files, each with the part of the result that it shows.
func filesOf(view views.View, units int) map[string]views.Selection {
	if view.SkipZip {
		return nil
	}
	if view.Numbers.SelectedBy != views.ByPage && view.Numbers.SelectedBy != views.ByFilter {
		return map[string]views.Selection{"plots/" + view.Name + ".json": {}}
	}
	files := map[string]views.Selection{}
	for page := 0; page*views.CardsPerPage < min(units, maxDescribedUnits); page++ {
		name := fmt.Sprintf("plots/%s-%d.json", view.Name, page+1)
		files[name] = views.Selection{Page: page}
	}
	return files
}

// compress writes files to a zip, in the order of their names.
func compress(files map[string][]byte) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(files[name]); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}
