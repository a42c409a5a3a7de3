package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"basislab/models"
	"basislab/models/block"
	"basislab/models/table"
	"basislab/models/table/limits"
)

// readTable reads a file, or standard input for "-". It returns at an interrupt, even while a pipe keeps it waiting.
func (c console) readTable(path string, reader table.Reader) (*table.Table, error) {
	var t *table.Table
	done := make(chan error, 1)
	go func() {
		var err error
		t, err = readTableFile(c.ctx, path, reader)
		done <- err
	}()
	select {
	case err := <-done:
		return t, err
	case <-c.ctx.Done():
		return nil, c.ctx.Err()
	}
}

func readTableFile(ctx context.Context, path string, reader table.Reader) (*table.Table, error) {
	if path == "-" {
		return reader.Read(ctx, os.Stdin)
	}
	file, err := os.Open(filepath.Clean(path))
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Size() > limits.MaxFileBytes {
		return nil, errors.Join(limits.ErrFileTooLarge, file.Close())
	}
	t, err := reader.Read(ctx, file)
	return t, errors.Join(err, file.Close())
}

func readModel(path string) (*models.Model, error) {
	file, err := os.ReadFile(filepath.Clean(path))
	if err != nil {
		return nil, err
	}
	if block.Is(file) {
		return nil, block.ErrNoModel
	}
	m, err := models.Decode(file)
	if err != nil && filepath.Ext(path) == ".onnx" {
		return nil, fmt.Errorf("%s is a network, not a model file; make one from it with basislab import", path)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// readBlock returns the file of a captured block, or nil if the path holds anything else. data names a table, or is empty.
func readBlock(path, data string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // A pipe can be read only once, and is left to the reader of networks.
		return nil, err
	}
	file, err := os.Open(filepath.Clean(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	switch {
	case !block.Starts(bufio.NewReader(file)):
		return nil, nil
	case data != "":
		return nil, block.ErrHasRows
	}
	content := make([]byte, min(info.Size(), block.MaxBytes+1))
	_, err = file.ReadAt(content, 0)
	return content, err
}

func writeModel(path string, m *models.Model) error {
	file, err := m.Encode()
	if err != nil {
		return err
	}
	return writeFile(path, file)
}

// checkOutput refuses, before any work is done, a path that cannot be written
// or that would replace the input.
func checkOutput(path string, inputs ...string) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: the folder %s does not exist", path, filepath.Dir(path))
	}
	existing, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // The file is a new one.
	}
	for _, input := range inputs {
		if source, err := os.Stat(input); err == nil && os.SameFile(existing, source) {
			return fmt.Errorf("cannot write %s: it is the input file", path)
		}
	}
	if existing.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	}
	return nil
}

func writeFile(path string, content []byte) error {
	const anyoneWithinUmask = 0o666
	return replaceFile(path, anyoneWithinUmask, func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	})
}

// replaceFile replaces a file whole or not at all, so a full disk costs no earlier model or backup.
func replaceFile(path string, mode os.FileMode, write func(io.Writer) error) error {
	if isSpecial(path) {
		file, err := createFile(path, mode)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	draft := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	file, err := createFile(draft, mode)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft) }() // After the rename, there is nothing to remove.
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// isSpecial reports whether a path is a link, a pipe or a device, which must be written through and not replaced.
func isSpecial(path string) bool {
	existing, err := os.Lstat(path)
	return err == nil && !existing.Mode().IsRegular()
}

func createFile(path string, mode os.FileMode) (*os.File, error) {
	return os.OpenFile(filepath.Clean(path), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
}
