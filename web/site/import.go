package site

import (
	"path"
	"strings"

	"basislab/models/importer"
)

// Snippet is a function that writes a network as plain JSON, in the user's own language.
type Snippet struct {
	name string
	code string
}

// Snippets returns the snippets of the import page, in the order of their names.
func Snippets() ([]Snippet, error) {
	const folder = "snippets"
	files, err := importer.Snippets.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var snippets []Snippet
	for _, file := range files {
		code, err := importer.Snippets.ReadFile(path.Join(folder, file.Name()))
		if err != nil {
			return nil, err
		}
		name := strings.TrimSuffix(file.Name(), path.Ext(file.Name()))
		snippets = append(snippets, Snippet{name: name, code: string(code)})
	}
	return snippets, nil
}

// captureExample calls the function that captures a block, with the names of Hugging Face's GPT-2.
const captureExample = `layer = model.transformer.h[5]
batch = tokenizer(texts, return_tensors="pt", truncation=True, max_length=128)
labels = [tokenizer.decode(ids[max(i - 5, 0) : i + 1]) for ids in batch["input_ids"] for i in range(len(ids))]
capture_block(model, batch, "block.safetensors", norm=layer.ln_2, up=layer.mlp.c_fc, down=layer.mlp.c_proj, labels=labels)`
