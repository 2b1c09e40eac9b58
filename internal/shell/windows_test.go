package shell

import "testing"

type windowsCase struct {
	dialect    Dialect
	line, want string
}

var windowsCommands = []windowsCase{
	{PowerShell, `t 1; t 'a ''b''' "c ${HOME}" && t 3 | t 4 # t 5`, "t|1 t|a 'b'|c /home/u t|3 t|4"},
	{PowerShell, "& 'C:\\x y\\t.exe' 1 `\n 2 2>&1; 't'; <# t #> $x", `C:\x y\t.exe|1|2`},
	{PowerShell, `$a = 'x'; $b = t 1; $env:C = "$a"; t $A $b $env:C $env:NOWHERE $(u) (u 1)`, "t|1 t|x|…|x|∅|…|…"},
	{PowerShell, "if (Test-Path a) { t 1 } else { t 2 }\nls | % { t $_.Name }", "t|1 t|2 t|…"},
	{PowerShell, "t @'\na; t\n'@; $a =", "t|a; t"},
	{PowerShell, `bash -c 't 1'; npx t 2; cmd /c t 3`, "t|1 t|2 t|3"},
	{PowerShell, `t "unclosed ( {`, "t|unclosed ( {"},
	{PowerShell, "$x = & t 1; t 2 && & t a, b # c\r\nt \"$(u) `\"d`n\" @{e='}'}", "t|1 t|2 t|a,b t|… \"d\n|…"},
	{PowerShell, `t stash@{0}; pwsh -InputFormat None -c t 1`, "t|stash@{0} t|1"},
	{Cmd, `@if exist "a b" call t @1 & call-t 2`, "t|@1"},
	{Cmd, `@t 1 & t "a & b" ^& && set A=x|| t %A% %NOWHERE%`, "t|1 t|a & b|& t|x|∅"},
	{Cmd, "if exist a (t 1) else (t 2)\r\nif not exist a t 3\r\nrem t 4\r\necho t", "t|1 t|2 t|3"},
}

func TestWindowsCommands(t *testing.T) {
	for _, c := range windowsCommands {
		setting := testSetting()
		setting.Dialect = c.dialect
		script, err := Read(c.line, setting)
		if got := lines(script); got != c.want || err != nil {
			t.Errorf("%s\n got: %s (%v)\nwant: %s", c.line, got, err, c.want)
		}
	}
}

var windowsRemovals = []windowsCase{
	{PowerShell, `Remove-Item .\src -Recurse -Force -ErrorAction SilentlyContinue`, "src"},
	{PowerShell, `ri -r -fo -Path a.js, b.log -ea 0`, "a.js b.log"},
	{PowerShell, `cd src; rm "*"`, "src/.hidden src/B.JS src/a.js src/lib"},
	{PowerShell, `Set-Location missing; del a.js`, "a.js"},
	{PowerShell, `Push-Location src; Pop-Location; rm ~\a, $env:USERPROFILE\b, $env:OUT\c`, "/home/u/a /home/u/b dist/c"},
	{PowerShell, `Remove-Item -LiteralPath 'app\[id]'; Remove-Item src -WhatIf; Remove-Item Env:A`, "app/[id]"},
	{PowerShell, `Get-ChildItem dist | Where-Object Length | Remove-Item`, "?"},
	{PowerShell, `if ($a) { cd src; rm a.js }; rm b`, "? src/a.js"},
	{PowerShell, `t > a.js 2>$null >> b.log`, "a.js"},
	{Cmd, `cd /d src && rd /s /q lib & del /f/q *.js >nul`, "src/a.js src/lib"},
	{Cmd, `del /s dist\c.js`, "?"},
	{Cmd, `del /s /q dist`, "dist/a.js dist/lib dist/old.js"},
	{Bash, `cmd /c "rd /s /q D:\\"`, "D:/"},
	{Bash, `cmd //c rd //s //q "a b"; rm c`, "a b c"},
	{Bash, `pwsh -c 'cd src; rm a'; rm b`, "b src/a"},
}

func TestWindowsRemovals(t *testing.T) {
	setting, _ := onDiskSetting(t)
	for _, c := range windowsRemovals {
		setting.Dialect = c.dialect
		if got := destroyed(t, c.line, setting); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.line, got, c.want)
		}
	}
}

func TestPowerShellUnsetVariableLeavesTheRoot(t *testing.T) {
	script, _ := Read(`pwsh -c 'Remove-Item -Recurse $env:NOWHERE\*'`, testSetting())
	file := script.Files[0]
	if glob, _ := file.Path.WithoutUnset().Glob(); glob != "/*" || !file.Recursive {
		t.Errorf("got %+v", file)
	}
}

func TestPowerShellKillsByTheirFullNames(t *testing.T) {
	script, _ := Read(`pwsh -c 'gps node | kill -Force'`, testSetting())
	kill := script.Commands[2]
	if kill.Name() != "stop-process" || nameOf(kill.PipedFrom) != "get-process" || kill.Source != "kill -Force" {
		t.Errorf("got %+v", kill)
	}
}

func FuzzWindows(f *testing.F) {
	for _, c := range append(windowsCommands, windowsRemovals...) {
		f.Add(c.line)
	}
	f.Add(`gci a, b* -Force -Include *.c,d -Depth 1 | % { ri $_.FullName -r }; ri -Path:e -Exclude f; 'g' > h`)
	f.Fuzz(func(t *testing.T, line string) {
		for _, dialect := range []Dialect{PowerShell, Cmd} {
			setting := testSetting()
			setting.Dialect = dialect
			script, _ := Read(line, setting)
			checkWellFormed(t, script)
		}
	})
}
