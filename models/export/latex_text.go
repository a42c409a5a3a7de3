package export

import (
	"fmt"
	"strings"
	"unicode"
)

var latexText = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"\n", " ", "\r", " ",
)

// EscapeLaTeX keeps any text from being read as commands.
func EscapeLaTeX(text string) string { return latexText.Replace(text) }

// unicodeCommand prints its first argument under XeTeX and LuaTeX, and its second under pdfTeX,
// which stops at a character that it lacks.
const (
	unicodeCommand    = `\unicodeor`
	unicodeDefinition = `\providecommand{\unicodeor}[2]{\ifdefined\Umathchar#1\else#2\fi}%` + "\n"
)

// pdfTeXCharacters are those beyond ASCII that pdfTeX prints with no package.
const pdfTeXCharacters = "¡¢£¥§©ª®°±²³µ·¹º¼½¾¿×÷‰€–—‘’“”…" +
	"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ" +
	"ĀāĂăĆćČčĎďĒēĖėĚěĞğĪīİıĽľŁłŃńŇňŌōŐőŒœŘřŚśŞşŠšŢţŤťŪūŮůŰűŸŹźŻżŽžȘșȚț"

// mathCharacters are those that every engine prints in mathematics.
var mathCharacters = map[rune]string{
	'α': `\alpha`, 'β': `\beta`, 'γ': `\gamma`, 'δ': `\delta`, 'ε': `\varepsilon`, 'ζ': `\zeta`, 'η': `\eta`, 'θ': `\theta`,
	'ι': `\iota`, 'κ': `\kappa`, 'λ': `\lambda`, 'μ': `\mu`, 'ν': `\nu`, 'ξ': `\xi`, 'π': `\pi`, 'ρ': `\rho`, 'σ': `\sigma`,
	'τ': `\tau`, 'υ': `\upsilon`, 'φ': `\varphi`, 'χ': `\chi`, 'ψ': `\psi`, 'ω': `\omega`,
	'Γ': `\Gamma`, 'Δ': `\Delta`, 'Θ': `\Theta`, 'Λ': `\Lambda`, 'Ξ': `\Xi`, 'Π': `\Pi`, 'Σ': `\Sigma`, 'Φ': `\Phi`,
	'Ψ': `\Psi`, 'Ω': `\Omega`,
	'₀': `_0`, '₁': `_1`, '₂': `_2`, '₃': `_3`, '₄': `_4`, '₅': `_5`, '₆': `_6`, '₇': `_7`, '₈': `_8`, '₉': `_9`,
	'⁰': `^0`, '⁴': `^4`, '⁵': `^5`, '⁶': `^6`, '⁷': `^7`, '⁸': `^8`, '⁹': `^9`, '⁺': `^+`, '⁻': `^-`,
	'−': `-`, '≤': `\le`, '≥': `\ge`, '≈': `\approx`, '∞': `\infty`,
}

// upright writes a user's text within an equation.
func upright(text string) string { return `\text{` + typeset(text) + `}` }

// typeset writes a user's text so that every TeX engine compiles it.
func typeset(text string) string {
	var out strings.Builder
	for _, r := range EscapeLaTeX(text) {
		switch {
		case unicode.IsControl(r):
			out.WriteByte(' ')
		case r < unicode.MaxASCII || strings.ContainsRune(pdfTeXCharacters, r):
			out.WriteRune(r)
		case mathCharacters[r] != "":
			fmt.Fprintf(&out, `\ensuremath{{}%s}`, mathCharacters[r])
		default:
			fmt.Fprintf(&out, `%s{%c}{(%U)}`, unicodeCommand, r, r)
		}
	}
	return out.String()
}
