@echo off
rem Starts the command-line tool, with a class-data archive that it keeps in the user's cache folder.
rem
rem   JAVA_HOME                  the Java to use; without it, the one on the PATH
rem   SESSION_CONTROL_JAVA_OPTS  more options for the JVM
setlocal EnableExtensions DisableDelayedExpansion

for %%f in ("%~dp0..\lib\session-control.jar") do set "sc_jar=%%~ff"
set "sc_error=The file lib\session-control.jar is missing. Put the folder bin on the PATH; do not copy this script out of it."
if not exist "%sc_jar%" goto fail

set "sc_java="
for %%f in (java.exe) do set "sc_java=%%~$PATH:f"
set "sc_error=Java was not found. Install Java 17 or later, and put it on the PATH or set JAVA_HOME."
if not defined JAVA_HOME goto chosen
set "sc_java=%JAVA_HOME:"=%\bin\java.exe"
set "sc_error=JAVA_HOME has no bin\java.exe. Correct it, or unset it."
:chosen
if not defined sc_java goto fail
if not exist "%sc_java%" goto fail

rem This answers without starting a JVM: openjdk full version "17.0.15+6"
set "sc_release="
for /f "tokens=4" %%v in ('call "%%sc_java%%" -fullversion 2^>^&1') do set "sc_release=%%~v"
set "sc_major=0"
for /f "delims=.+-" %%v in ("%sc_release%") do set "sc_major=%%v"
set "sc_error=This is Java %sc_release%, but 17 or later is needed. Set JAVA_HOME to a newer one."
if %sc_major% LSS 17 goto fail

rem The optimizing compiler only costs a short command time, and a long one needs it.
set "sc_options=-Xlog:disable -XX:-PrintWarnings -XX:+DisplayVMOutputToStderr -XX:-UsePerfData"
for %%w in (list show doors doctor --help --version) do if "%~1"=="%%w" set "sc_options=%sc_options% -XX:TieredStopAtLevel=1"

if not defined LOCALAPPDATA goto run
set "sc_slots=%LOCALAPPDATA%\session-control\launcher-1"
for %%f in ("%sc_jar%") do set "sc_key=%sc_release%-%%~zf-%%~tf-%%~dpf"
set "sc_key=%sc_key::=%"
set "sc_key=%sc_key:/=%"
set "sc_key=%sc_key:\=%"
set "sc_slot=%sc_slots%\%sc_key: =%"
if not exist "%sc_slot%" call :fill_slot <nul >nul 2>&1
if not exist "%sc_slot%\ready\classes.jsa" goto run
rem Unchecked, a damaged archive would crash the JVM.
set sc_options=%sc_options% "-XX:SharedArchiveFile=%sc_slot%\ready\classes.jsa" -XX:+VerifySharedSpaces "-Dorg.sqlite.lib.path=%sc_slot%\ready"

:run
"%sc_java%" %sc_options% %SESSION_CONTROL_JAVA_OPTS% -jar "%sc_jar%" %*
exit /b %ERRORLEVEL%

:fail
>&2 echo error: %sc_error%
exit /b 1

rem Whoever creates the slot makes the files aside, and renames their folder last.
rem It is not left to the background, where it would hold the caller's pipes open.
:fill_slot
setlocal
mkdir "%sc_slot%"
if errorlevel 1 exit /b
mkdir "%sc_slot%\work"
set "JAVA_TOOL_OPTIONS="
set "JDK_JAVA_OPTIONS="
set "_JAVA_OPTIONS="
"%sc_java%" -XX:TieredStopAtLevel=1 "-XX:DumpLoadedClassList=%sc_slot%\work\classes.txt" "-Dorg.sqlite.lib.path=%sc_slot%\work" -cp "%sc_jar%" dev.sessioncontrol.cli.Rehearsal "%sc_slot%\work"
if errorlevel 1 exit /b
"%sc_java%" -Xshare:dump "-XX:SharedClassListFile=%sc_slot%\work\classes.txt" "-XX:SharedArchiveFile=%sc_slot%\work\classes.jsa" -cp "%sc_jar%"
if errorlevel 1 exit /b
ren "%sc_slot%\work" ready
for /f "skip=4 delims=" %%d in ('dir /b /ad /o-d "%%sc_slots%%"') do rmdir /s /q "%sc_slots%\%%d"
exit /b
