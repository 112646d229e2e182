from judgecheck_core.cli import main

main()
