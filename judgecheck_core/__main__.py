from judgecheck_core.cli import process

process()
