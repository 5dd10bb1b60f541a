// Runs one subtask through MCP. Usage: npm install @modelcontextprotocol/client; npx tsx move.ts URL-OF-team.html
import {Client} from '@modelcontextprotocol/client';
import {StdioClientTransport} from '@modelcontextprotocol/client/stdio';

const errand = new Client({name: 'example', version: '1'});
await errand.connect(new StdioClientTransport({command: 'errand', args: ['mcp'], env: process.env as Record<string, string>}));
const reply = await errand.callTool({
  name: 'run_subtask',
  arguments: {
    url: process.argv[2],
    goal: 'Click Edit in the row {member}, fill in Desk and press Save.',
    inputs: {member: 'Priya Nair', desk: 'D7'},
    success: [{text: '{member} now sits at {desk}'}],
  },
});
await errand.close();
if (reply.isError) throw new Error(JSON.stringify(reply.content));
const result = reply.structuredContent as {status: string; message: string};
console.log(`${result.status}: ${result.message}`);
process.exitCode = result.status === 'done' ? 0 : 1;
