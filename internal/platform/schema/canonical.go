package schema

import (
	"bytes"
	"encoding/json"
	"math/big"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Canonical returns a text that is the same for equal JSON values, whatever their spacing, key order, escapes
// and way of writing numbers. Text that is not JSON is returned as it is.
func Canonical(text []byte) []byte {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return text
	}
	canonical, err := json.Marshal(withCanonicalNumbers(value))
	if err != nil {
		return text
	}
	return canonical
}

func withCanonicalNumbers(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			value[key] = withCanonicalNumbers(item)
		}
	case []any:
		for i, item := range value {
			value[i] = withCanonicalNumbers(item)
		}
	case json.Number:
		return canonicalNumber(value)
	}
	return value
}

// canonicalNumber writes a number as its significant digits and an exponent, so 1.50 and 15e-1 are both 15e-1.
func canonicalNumber(number json.Number) json.Number {
	if checkNumber([]byte(number)) != nil {
		return number
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(number.String()), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimRight(whole+fraction, "0")
	significant, ok := new(big.Int).SetString(digits, 10)
	if !ok {
		return "0"
	}
	power, _ := strconv.Atoi(exponent) // 0 if there is none
	return json.Number(significant.String() + "e" + strconv.Itoa(power+len(whole)-len(digits)))
}
