package textfile

import "strings"

// ErrCRLineEnds is the error of [CheckLineEnds].
const ErrCRLineEnds = refusalError("its lines end in a carriage return (CR) alone: save it with LF or CRLF line ends")

// CheckLineEnds refuses text that would be misread as one long line, because
// its lines end in CR alone. The first line decides, since an editor or a shell
// may have appended lines that end in LF.
func CheckLineEnds(text string) error {
	first, _, _ := strings.Cut(text, "\n")
	if strings.Contains(strings.TrimRight(first, "\r"), "\r") {
		return ErrCRLineEnds
	}
	return nil
}

// LineEnd returns the line end that most of text uses: "\r\n", or else "\n".
func LineEnd(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}
