"""AppTest skips app.py, and with it the access check, so it runs this instead."""

from judgecheck_core.ui.shell import main

main()
