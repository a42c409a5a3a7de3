package safetensors

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"

	"basislab/internal/message"
)

const (
	// lengthBytes is the size of the number that starts a file.
	lengthBytes = 8
	// longestHeader is the format's own limit, in bytes.
	longestHeader = 100_000_000
	metadataName  = "__metadata__"

	// These two keep a header from taking much more memory than its text. Checkpoints have a few thousand tensors in a file.
	mostMembers  = 50_000
	longestEntry = 2048 // bytes
)

var errDamagedHeader = message.Errorf("the file is damaged: its header is not the JSON that a safetensors file starts with")

// File is a parsed file. Its tensors are views of the bytes that were parsed.
type File struct {
	Tensors  map[string]Tensor
	Metadata map[string]string
}

// Names lists the tensors in alphabetical order.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.Tensors)) }

// entry describes a tensor in the header.
type entry struct {
	Type    Type  `json:"dtype"`
	Shape   []int `json:"shape"`
	Offsets []int `json:"data_offsets"`
	name    string
}

// Is reports whether a file starts as a safetensors file does. It needs the first nine bytes.
// The first alone may be anything, but the length's upper half is four zeros, which are neither JSON nor a field of ONNX.
func Is(start []byte) bool {
	if len(start) <= lengthBytes {
		return false
	}
	length := binary.LittleEndian.Uint64(start)
	return length >= uint64(len("{}")) && length <= longestHeader && start[lengthBytes] == '{'
}

// Parse reads the header, and checks that its tensors fill the rest of the file. It decodes none of them.
// Its errors are worded for users.
func Parse(file []byte) (*File, error) {
	if !Is(file) {
		return nil, message.Errorf("this is not a safetensors file; one that torch.save wrote has another format")
	}
	headerEnd := lengthBytes + int(binary.LittleEndian.Uint64(file))
	if headerEnd > len(file) {
		return nil, message.Errorf("the file is cut off: it ends after %d bytes, within its header", len(file))
	}
	entries, metadata, err := parseHeader(file[lengthBytes:headerEnd])
	if err != nil {
		return nil, err
	}
	data := file[headerEnd:]
	if err := checkLayout(entries, len(data)); err != nil {
		return nil, err
	}
	tensors := make(map[string]Tensor, len(entries))
	for _, e := range entries {
		tensors[e.name] = Tensor{Type: e.Type, Shape: e.Shape, data: data[e.Offsets[0]:e.Offsets[1]]}
	}
	return &File{Tensors: tensors, Metadata: metadata}, nil
}

func parseHeader(header []byte) ([]entry, map[string]string, error) {
	members, err := parseObject(header)
	if err != nil {
		return nil, nil, err
	}
	metadata, err := parseMetadata(members[metadataName])
	if err != nil {
		return nil, nil, err
	}
	delete(members, metadataName)
	entries := make([]entry, 0, len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		e, err := parseEntry(name, members[name])
		if err != nil {
			return nil, nil, err
		}
		entries = append(entries, e)
	}
	return entries, metadata, nil
}

// parseObject splits a JSON object into its members. Unlike json.Unmarshal it refuses a repeated name, as the format does.
func parseObject(text []byte) (map[string]json.RawMessage, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	opening, err := decoder.Token()
	if err != nil || opening != json.Delim('{') || !json.Valid(text) {
		return nil, errDamagedHeader
	}
	members := map[string]json.RawMessage{}
	for decoder.More() {
		if len(members) == mostMembers {
			return nil, message.Errorf("the file's header has more than %d entries, which is too many", mostMembers)
		}
		key, err := decoder.Token()
		if err != nil {
			return nil, errDamagedHeader
		}
		name, _ := key.(string)
		if _, found := members[name]; found {
			return nil, message.Errorf("the file is damaged: its header lists %s twice", message.Quote(name))
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, errDamagedHeader
		}
		members[name] = value
	}
	return members, nil
}

func parseMetadata(text json.RawMessage) (map[string]string, error) {
	metadata := map[string]string{}
	if text == nil || string(text) == "null" {
		return metadata, nil
	}
	members, err := parseObject(text)
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		var value string
		if err := json.Unmarshal(members[key], &value); err != nil {
			return nil, message.Errorf("the metadata %s is not text; a safetensors file holds numbers and lists there as strings",
				message.Quote(key))
		}
		metadata[key] = value
	}
	return metadata, nil
}

func parseEntry(name string, text json.RawMessage) (entry, error) {
	e := entry{name: name}
	isRead := len(text) <= longestEntry && json.Unmarshal(text, &e) == nil
	if !isRead || e.Type == "" || e.Shape == nil || len(e.Offsets) != 2 {
		return e, message.Errorf("the file is damaged: the tensor %s has no valid type, shape and offsets", message.Quote(name))
	}
	begin, end := e.Offsets[0], e.Offsets[1]
	if begin < 0 || end < begin {
		return e, message.Errorf("the file is damaged: the tensor %s lies outside it", message.Quote(name))
	}
	// The product is a float64, which cannot wrap round to a small size.
	size := float64(e.Type.size())
	for _, length := range e.Shape {
		if length < 0 {
			return e, message.Errorf("the file is damaged: the tensor %s has a negative size", message.Quote(name))
		}
		size *= float64(length)
	}
	if e.Type.IsFloat() && size != float64(end-begin) {
		return e, message.Errorf("the file is damaged: the tensor %s has %s, which does not fit its shape, %s",
			message.Quote(name), message.Count(end-begin, "byte"), message.Shorten(FormatShape(e.Shape)))
	}
	return e, nil
}

// checkLayout sorts the entries by their place, and checks that each byte of the data belongs to exactly one.
func checkLayout(entries []entry, dataBytes int) error {
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Offsets[0], b.Offsets[0]), cmp.Compare(a.Offsets[1], b.Offsets[1]))
	})
	reached := 0
	claimed := 0
	for i, e := range entries {
		begin, end := e.Offsets[0], e.Offsets[1]
		switch {
		case begin < reached:
			return message.Errorf("the file is damaged: the tensors %s and %s overlap",
				message.Quote(entries[i-1].name), message.Quote(e.name))
		case begin > dataBytes:
			return message.Errorf("the file is damaged: the tensor %s lies outside it", message.Quote(e.name))
		case end > dataBytes:
			return message.Errorf("the file is cut off: it ends before the tensor %s does; copy or write it again",
				message.Quote(e.name))
		}
		reached = end
		claimed += end - begin
	}
	if claimed < dataBytes {
		return message.Errorf("the file is damaged: it has %s outside any tensor", message.Count(dataBytes-claimed, "byte"))
	}
	return nil
}
