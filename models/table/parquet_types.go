package table

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"
)

// parquetType returns what a Parquet type declares, and how to write its values as a CSV would have them.
func parquetType(t parquet.Type, element format.SchemaElement) (declaration, func(parquet.Value) string) {
	logical := any(element.LogicalType.Value) // the library's types lack Float16
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value // which it also derives from the older converted types
	}
	number := declaration{as: Number}
	switch logical := logical.(type) {
	case *format.DateType:
		return declaration{as: Date}, func(v parquet.Value) string { return FormatDate(float64(v.Int32())) }
	case *format.TimestampType:
		unit := logical.Unit.Value.Duration()
		perSecond := int64(time.Second / unit)
		return declaration{as: Date}, func(v parquet.Value) string {
			return formatTime(time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*int64(unit)))
		}
	case *format.TimeType:
		unit := logical.Unit.Value.Duration()
		return number, func(v parquet.Value) string { return formatClock(time.Duration(v.Int64()) * unit) }
	case *format.DecimalType:
		exponent := "e" + strconv.Itoa(-int(logical.Scale))
		return number, func(v parquet.Value) string { return decimalDigits(v) + exponent }
	case *format.Float16Type:
		return number, func(v parquet.Value) string {
			half := float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray()))
			return strconv.FormatFloat(float64(half.Float32()), 'g', -1, 64)
		}
	case *format.IntType:
		if !logical.IsSigned {
			return number, unsignedText
		}
	case *format.UUIDType:
		return declaration{as: Category}, func(v parquet.Value) string { return hex.EncodeToString(v.ByteArray()) }
	case *format.EnumType:
		return declaration{as: Category, text: true, ownGaps: true}, stringText
	}
	return physicalType(t.Kind())
}

func physicalType(kind parquet.Kind) (declaration, func(parquet.Value) string) {
	number := declaration{as: Number}
	switch kind {
	case parquet.Boolean:
		return declaration{as: Category}, parquet.Value.String
	case parquet.Int32, parquet.Int64:
		return number, parquet.Value.String
	case parquet.Double:
		return number, func(v parquet.Value) string { return strconv.FormatFloat(v.Double(), 'g', -1, 64) }
	case parquet.Float:
		return number, func(v parquet.Value) string { return strconv.FormatFloat(float64(v.Float()), 'g', -1, 32) }
	case parquet.Int96:
		return declaration{as: Date}, sparkTimestamp
	}
	return declaration{text: true, ownGaps: true}, stringText
}

func stringText(v parquet.Value) string { return strings.ToValidUTF8(string(v.ByteArray()), "\ufffd") }

func unsignedText(v parquet.Value) string {
	if v.Kind() == parquet.Int32 {
		return strconv.FormatUint(uint64(v.Uint32()), 10)
	}
	return strconv.FormatUint(v.Uint64(), 10)
}

// sparkTimestamp reads 64 bits of nanoseconds, then the Julian day.
func sparkTimestamp(v parquet.Value) string {
	const julian1970 = 2440588
	words := v.Int96()
	return formatTime(time.Unix((int64(words[2])-julian1970)*secondsPerDay, int64(words[1])<<32|int64(words[0])))
}

// decimalDigits writes a decimal's integer, which may be stored as big-endian bytes in two's complement.
func decimalDigits(v parquet.Value) string {
	const mostBytes = 64 // Arrow's widest decimal has 32
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return v.String()
	}
	digits := v.ByteArray()
	if len(digits) > mostBytes {
		return "Inf"
	}
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] > math.MaxInt8 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	return n.String()
}
