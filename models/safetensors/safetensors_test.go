package safetensors

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"basislab/internal/message"
	"basislab/internal/testenv"
)

// fileOf returns a header followed by so many zeros.
func fileOf(header string, dataBytes int) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), make([]byte, dataBytes))
}

func member(name, shape string, begin, end int) string {
	return fmt.Sprintf(`%q: {"dtype": "F32", "shape": [%s], "data_offsets": [%d, %d]}`, name, shape, begin, end)
}

func object(members ...string) string { return "{" + strings.Join(members, ",") + "}" }

var (
	someArrays = map[string]Array{
		"matrix": {Shape: []int{2, 3}, Values: []float64{1, -2, 0.5, 0, 1024, -0.125}},
		"scalar": {Values: []float64{7}},
		"empty":  {Shape: []int{0, 4}},
	}
	someMetadata = map[string]string{"note": `"æ" <↵>`}
)

func TestWhatIsEncodedIsParsed(t *testing.T) {
	file, err := Parse(Encode(someArrays, someMetadata))
	if err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(file.Metadata, someMetadata) || len(file.Tensors) != len(someArrays) {
		t.Errorf("got %v and %v", file.Metadata, file.Names())
	}
	for name, want := range someArrays {
		got := file.Tensors[name]
		if !slices.Equal(got.Shape, want.Shape) || !slices.Equal(got.Values(), want.Values) {
			t.Errorf("%s is %v %v, want %v", name, got.Shape, got.Values(), want)
		}
	}
}

func TestFilesPassToAndFromThePythonPackage(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "go.safetensors"), Encode(someArrays, someMetadata), 0o600); err != nil {
		t.Fatal(err)
	}
	testenv.Python(t, folder, `
import torch
from safetensors import safe_open
from safetensors.torch import save_file
with safe_open("go.safetensors", "pt") as file:
    matrix, metadata = file.get_tensor("matrix"), file.metadata()
    assert file.get_tensor("scalar").tolist() == 7 and file.get_tensor("empty").shape == (0, 4)
types = {"F64": torch.float64, "F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16, "I64": torch.int64}
save_file({name: matrix.to(dtype) for name, dtype in types.items()}, "python.safetensors", metadata)
`, "torch", "safetensors")
	content, err := os.ReadFile(filepath.Join(folder, "python.safetensors"))
	if err != nil {
		t.Fatal(err)
	}
	file, err := Parse(content)
	if err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(file.Metadata, someMetadata) || file.Tensors["I64"].Type.IsFloat() {
		t.Errorf("got %v", file)
	}
	want := someArrays["matrix"]
	for dtype := range floatFormats {
		got := file.Tensors[string(dtype)]
		if got.Type != dtype || !slices.Equal(got.Shape, want.Shape) || !slices.Equal(got.Values(), want.Values) {
			t.Errorf("%s is %v %v, want %v", dtype, got.Shape, got.Values(), want)
		}
	}
}

func TestIs(t *testing.T) {
	for _, length := range []int{2, '{', 0x80, 0x08, 0x1208, 1 << 20} {
		if !Is(fileOf("{}"+strings.Repeat(" ", length-2), 0)[:9]) {
			t.Errorf("a header of %d bytes is not recognised", length)
		}
	}
	others := []string{
		"", "{}", `{"abcd":{"e":1}}`, "\x08\x08\x12\x04abcd{", "\x08\x07\x12\x00\x1a\x00\x22\x00{", "PK\x03\x04\x00\x00\x08\x08{",
	}
	for _, start := range others {
		if Is([]byte(start)) {
			t.Errorf("%q is taken for safetensors", start)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	a := member("a", "2", 0, 8)
	var crowd []string
	for i := range mostMembers + 1 {
		crowd = append(crowd, fmt.Sprintf(`"%d":0`, i))
	}
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"not a safetensors", []byte("a,b\n1,2\n3,4\n")},
		{"within its header", fileOf(object(a), 8)[:20]},
		{"cut off", fileOf(object(a), 7)},
		{"not the JSON", fileOf("{"+a, 8)},
		{"not the JSON", fileOf(object(a)+"x", 8)},
		{"not the JSON", fileOf(`{"__metadata__": []}`, 0)},
		{"twice", fileOf(object(a, a), 8)},
		{"too many", fileOf(object(crowd...), 0)},
		{"not text", fileOf(`{"__metadata__": {"eps": 1e-5}}`, 0)},
		{"no valid type", fileOf(`{"a": {"dtype": "F32"}}`, 0)},
		{"no valid type", fileOf(object(member("a", strings.Repeat("1,", longestEntry)+"1", 0, 4)), 4)},
		{"negative", fileOf(object(member("a", "-1, -2", 0, 8)), 8)},
		{"does not fit", fileOf(object(member("a", "3", 0, 8)), 8)},
		{"does not fit", fileOf(object(member("a", "4294967296, 4294967296", 0, 0)), 0)},
		{"overlap", fileOf(object(a, member("b", "2", 4, 12)), 12)},
		{"lies outside", fileOf(object(member("a", "2", -4, 4)), 8)},
		{"lies outside", fileOf(object(member("a", "2", 800, 808)), 8)},
		{"outside any tensor", fileOf(object(a), 9)},
	} {
		_, err := Parse(c.file)
		if _, ok := errors.AsType[*message.InputError](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestFitsFloat32AgreesWithTheDecodedValues(t *testing.T) {
	const length = 7 // It leaves part of a word.
	for dtype, format := range floatFormats {
		// Every pattern of the upper 16 bits is tried, with the lower bits clear and set, and at each place in turn.
		for pattern := range 1 << 17 {
			data := make([]byte, length*format.size)
			element := data[pattern%length*format.size:][:format.size]
			copy(element, slices.Repeat([]byte{byte(0xff * (pattern >> 16))}, format.size))
			binary.LittleEndian.PutUint16(element[format.size-2:], uint16(pattern))
			tensor := Tensor{Type: dtype, data: data}
			value := tensor.Values()[pattern%length]
			if tensor.FitsFloat32() != (math.Abs(value) <= math.MaxFloat32) {
				t.Fatalf("%s: wrong for %v", dtype, value)
			}
		}
	}
}
