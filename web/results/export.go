package results

import (
	"strings"

	"basislab/models/block"
	"basislab/models/export"
)

// NeedsDataName reports whether the page shows the commands that repeat the fit, which name the table's file.
func (p *Page) NeedsDataName() bool { return p.tab == exportTab && p.hasDataset() }

// download is a file that the export tab offers.
type download struct {
	path    string
	title   string
	summary string
	// warning says how the file gives rows away, if it does.
	warning string
	// needs lists what the file needs of its inputs.
	needs []string
}

// modelWarning is for every file that has the model's weights. listsGroups says that it has any groups' offsets too.
func (p *Page) modelWarning(listsGroups bool) string {
	var warnings []string
	if p.HoldsRows() {
		warnings = append(warnings, "Holds rows of the data.")
	}
	if listsGroups && p.Model.Groups != nil {
		warnings = append(warnings, p.groupsWarning())
	}
	return strings.Join(warnings, " ")
}

// modelDownloads lists the exports, if the model has a formula to export, and the model file.
func (p *Page) modelDownloads() []download {
	var downloads []download
	if export.HasFormula(p.Model) {
		for _, format := range export.Formats {
			downloads = append(downloads, download{
				path:    p.base + "/export/" + format.Name,
				title:   format.Title,
				summary: format.Summary,
				warning: p.modelWarning(format.HoldsLabels),
				needs:   format.Needs(p.Model),
			})
		}
	}
	return append(downloads, download{
		path:    p.base + "/model",
		title:   "Model file",
		summary: "For basislab predict, which reads a table as the fit did, or to import again.",
		warning: p.modelWarning(true),
	})
}

// blockDownloads lists the two files of a converted block.
func (p *Page) blockDownloads() []download {
	return []download{
		{
			path:    p.base + "/model",
			title:   "Weights",
			summary: "The centres, scales and heights, as converted.safetensors.",
			warning: p.modelWarning(false),
		},
		{
			path:    p.base + "/export/" + block.ModuleFormat,
			title:   "PyTorch module",
			summary: "The class that loads them, as converted_block.py. It needs only torch.",
		},
	}
}

// moduleExample has the names of Hugging Face's GPT-2.
const moduleExample = `from converted_block import ConvertedBlock

layer = model.transformer.h[5]
layer.ln_2 = torch.nn.Identity()
layer.mlp = ConvertedBlock("converted.safetensors")
print(model(**batch, labels=batch["input_ids"]).loss)`

// runDownloads lists the files that only the owner is offered.
func (p *Page) runDownloads() []download {
	zip := download{
		path:    p.base + "/bundle",
		title:   "Zip",
		summary: "The spec, the table’s checksum, the model, the metrics and the plots’ numbers.",
		warning: p.modelWarning(true),
	}
	if p.WithData {
		zip.warning = strings.TrimSpace("Holds rows of the data, with their line numbers. " + p.groupsWarning())
	}
	if !p.hasDataset() {
		return []download{zip}
	}
	activations := download{
		path:    p.base + "/activations",
		title:   "Activations",
		summary: "Each unit’s value on every row, as CSV.",
		warning: "Holds values from which the rows can be worked out.",
	}
	return []download{zip, activations}
}
