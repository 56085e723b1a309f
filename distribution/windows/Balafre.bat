@echo off
rem A double click opens the table. With arguments, this is the command line.
rem It is plain ASCII, which reads the same in every code page.
if not exist "%~dp0python\python.exe" goto zipped
if not "%~1"=="" goto command

title Balafre
echo Balafre...
"%~dp0python\python.exe" -m balafre
if %errorlevel% equ 0 exit /b 0
goto failed

:command
"%~dp0python\python.exe" -m balafre %*
exit /b %errorlevel%

:zipped
echo Il faut d'abord extraire le zip : clic droit dessus, puis "Extraire tout".
echo Unzip first: right-click the zip, then "Extract All".

:failed
echo.
pause
exit /b 1
