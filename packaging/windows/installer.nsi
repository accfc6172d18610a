; Installs the frozen folder for the present user, with no administrator.
; makensis -DVERSION=1.2.3 -DFROZEN=FOLDER -DICON=FILE.ico -DOUT=FILE.exe [-DTARGET=amd64-unicode] installer.nsi
!define /ifndef TARGET x86-unicode
Target ${TARGET}
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Leafwise"
!define PROJECT_TYPE "Leafwise.Project"
; Exit statuses, beside NSIS's own 1 and 2.
!define STILL_RUNNING 3
!define OLD_WINDOWS 4

Name "Leafwise"
OutFile "${OUT}"
BrandingText "Leafwise ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor zlib
AllowSkipFiles off
InstallDir "$LOCALAPPDATA\Programs\Leafwise"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Leafwise"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "Leafwise Setup"
VIAddVersionKey CompanyName "The Leafwise authors"
VIAddVersionKey LegalCopyright "The Leafwise authors. MIT licence."

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TITLE "Install Leafwise ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "Leafwise turns a table of compounds into a validated model that you can read.\
    $\r$\n$\r$\nIt is installed for you alone, and needs no administrator and no network. \
    If you have another version, it is replaced, and your projects and preferences are kept."
!define MUI_FINISHPAGE_TITLE "Leafwise is installed"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu."
!define MUI_FINISHPAGE_RUN "$INSTDIR\Leafwise.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Leafwise will be removed. Your projects and reports stay where they are."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program while it runs.
!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Leafwise is still running.$\r$\n$\r$\n\
            Save your work and close Leafwise, then click Retry." /SD IDCANCEL IDRETRY`
            SetErrorLevel ${STILL_RUNNING}
            Quit
        ${EndIf}
    ${Loop}
!macroend

; Only our own files go, since people save projects in the oddest places.
!macro RemoveProgram
    !insertmacro WaitUntilClosed Leafwise.exe
    !insertmacro WaitUntilClosed leafwise-cli.exe
    ${If} ${FileExists} "$INSTDIR\_internal\leafwise_resources\*.*"
        RMDir /r "$INSTDIR\_internal"
    ${EndIf}
    Delete "$INSTDIR\Leafwise.exe"
    Delete "$INSTDIR\leafwise-cli.exe"
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "Leafwise needs Windows 10 or later." /SD IDOK
        SetErrorLevel ${OLD_WINDOWS}
        Quit
    ${EndIf}
FunctionEnd

Section Install
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${FROZEN}\*"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Leafwise.lnk" "$INSTDIR\Leafwise.exe"

    WriteRegStr HKCU "Software\Classes\.leafwise" "" "${PROJECT_TYPE}"
    WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}" "" "Leafwise project"
    WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}\DefaultIcon" "" "$INSTDIR\Leafwise.exe,0"
    WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}\shell\open\command" "" '"$INSTDIR\Leafwise.exe" "%1"'
    ${RefreshShellIcons}

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Leafwise"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\Leafwise.exe,0"
    WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "The Leafwise authors"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Leafwise.lnk"
    DeleteRegKey HKCU "Software\Classes\.leafwise"
    DeleteRegKey HKCU "Software\Classes\${PROJECT_TYPE}"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    ${RefreshShellIcons}
SectionEnd
