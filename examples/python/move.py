"""Runs one subtask through MCP. Usage: pip install mcp; python move.py URL-OF-team.html"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


async def main(url):
    async with Client(StdioServerParameters(command="errand", args=["mcp"], env=dict(os.environ))) as errand:
        reply = await errand.call_tool("run_subtask", {
            "url": url,
            "goal": "Click Edit in the row {member}, fill in Desk and press Save.",
            "inputs": {"member": "Priya Nair", "desk": "D7"},
            "success": [{"text": "{member} now sits at {desk}"}],
        })
    if reply.is_error:
        sys.exit(reply.content[0].text)
    result = reply.structured_content
    print(f"{result['status']}: {result['message']}")
    sys.exit(result["status"] != "done")


asyncio.run(main(sys.argv[1]))
