package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.process.LineRpc;
import dev.sessioncontrol.support.internal.process.Node;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** A Node process that has loaded the Agent SDK, and calls its functions on request. */
final class SdkHelper implements WarmPool.Helper {
  // It has no double quote, which would not survive a command line on Windows.
  private static final String SCRIPT =
      """
      import { createInterface } from 'node:readline';
      import { pathToFileURL } from 'node:url';
      const sdk = await import(pathToFileURL(process.argv[1]));
      for await (const line of createInterface({ input: process.stdin })) {
        const { id, method, params } = JSON.parse(line);
        let reply = { id, result: {} };
        try {
          if (method !== 'ready') await sdk[method](...params);
        } catch (error) {
          reply = { id, error: { message: String(error?.message ?? error) } };
        }
        console.log(JSON.stringify(reply));
      }
      process.exit();
      """;

  private final LineRpc rpc;
  private final Future<JsonNode> ready;

  SdkHelper(ChildProcesses processes, Command command) {
    this.rpc = new LineRpc(processes.start(command, () -> false), RpcHandler.NONE);
    this.ready = rpc.request("ready", Json.object());
  }

  static Command command(AgentSdk sdk, ClaudeCodeHome home) {
    String module = sdk.folder().resolve(AgentSdk.MODULE).toString();
    return home.environment()
        .command(
            sdk.node(),
            List.of("--input-type=module", "--eval", SCRIPT.replace('\n', ' '), module),
            sdk.folder());
  }

  void awaitReady(Deadline deadline) {
    try {
      String doing = "loading the Claude Agent SDK";
      rpc.await(ready, doing, ended(doing), deadline);
      deadline.check(doing);
    } catch (SessionControlException e) {
      close();
      throw e;
    }
  }

  /** Returns the whole reply. */
  JsonNode call(String function, JsonNode arguments, BooleanSupplier halfway, Deadline deadline) {
    String doing = "waiting for the Claude Agent SDK";
    return rpc.change(
        () -> rpc.request(function, arguments), halfway, doing, ended(doing), deadline);
  }

  @Override
  public boolean isUsable() {
    return rpc.isOpen();
  }

  @Override
  public void close() {
    rpc.close();
  }

  private static UnaryOperator<String> ended(String doing) {
    return stderr -> ("Node ended while " + doing + ". " + Node.error(stderr)).strip();
  }
}
