"""Archives one conversation. Usage: archive.py SOCKET HARNESS ID"""
import json
import socket
import sys

path, harness, session = sys.argv[1:]
request = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "harness.v1.sessions.archive",
    "params": {"harness": harness, "session": session},
}
with socket.socket(socket.AF_UNIX) as link:
    link.connect(path)
    link.sendall(json.dumps(request).encode() + b"\n")
    reply = json.loads(link.makefile("rb").readline())
if "error" in reply:
    sys.exit("{reason}, effect {effect}: {message}".format(**reply["error"]["data"]))
print("ran:", reply["result"]["ran"])
print("proof:", reply["result"]["proof"]["evidence"])
