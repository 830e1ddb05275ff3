package claude

import "strings"

// withCmdlets replaces PowerShell's aliases in flattened text.
func withCmdlets(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if at := strings.Index(cmdletAliases, " "+word+" "); at >= 0 {
			entry := cmdletAliases[strings.LastIndexByte(cmdletAliases[:at], '\n')+1:]
			words[i], _, _ = strings.Cut(entry, " ")
		}
	}
	return strings.Join(words, " ")
}

// cmdletAliases has a line for each common cmdlet: its name, its aliases, and a full stop.
const cmdletAliases = `
add-content ac .
clear-content clc .
clear-host clear cls .
clear-item cli .
compare-object compare diff .
copy-item copy cp cpi .
enter-pssession etsn .
export-csv epcsv .
foreach-object % foreach .
format-list fl .
format-table ft .
get-childitem dir gci ls .
get-command gcm .
get-content cat gc type .
get-help help man .
get-item gi .
get-itemproperty gp .
get-location gl pwd .
get-member gm .
get-process gps ps .
get-service gsv .
get-variable gv .
import-csv ipcsv .
import-module ipmo .
invoke-command icm .
invoke-expression iex .
invoke-item ii .
invoke-restmethod irm .
invoke-webrequest curl iwr wget .
measure-object measure .
move-item mi move mv .
new-alias nal .
new-item md mkdir ni .
new-pssession nsn .
new-variable nv .
pop-location popd .
push-location pushd .
remove-item del erase rd ri rm rmdir .
remove-itemproperty rp .
rename-item ren rni .
resolve-path rvpa .
select-object select .
select-string sls .
set-alias sal .
set-content sc .
set-item si .
set-itemproperty sp .
set-location cd chdir sl .
set-variable set sv .
sort-object sort .
start-job sajb .
start-process saps start .
start-service sasv .
start-sleep sleep .
stop-process kill spps .
stop-service spsv .
tee-object tee .
where-object ? where .
write-output echo write .
`
