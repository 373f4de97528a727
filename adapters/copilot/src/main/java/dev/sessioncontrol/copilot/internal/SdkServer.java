package dev.sessioncontrol.copilot.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.process.Framing;
import dev.sessioncontrol.support.internal.process.RpcDialect;
import dev.sessioncontrol.support.internal.process.RpcDoor;
import dev.sessioncontrol.support.internal.process.RpcProgram;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The server that Copilot's SDK talks to, started for one change. */
public final class SdkServer implements RpcDialect {
  /**
   * Turns off sign-in, telemetry and updates. Copilot allows that only with a provider and a model,
   * so it gets an address on which nothing can listen. No door asks a model.
   */
  private static final Map<String, String> OFFLINE =
      Map.of(
          "COPILOT_OFFLINE", "true",
          "COPILOT_PROVIDER_BASE_URL", "http://127.0.0.1:0",
          "COPILOT_MODEL", "none");

  /** The variables of the user's own provider, of exporting traces, and of trusting a folder. */
  private static final Pattern WITHHELD =
      Pattern.compile("COPILOT_PROVIDER_.*|(COPILOT_)?OTEL_.*|COPILOT_ALLOW_ALL");

  /**
   * Leaves out {@code --no-auto-update}, which would run the release that was first installed, and
   * not the one that has since written the store. It runs in the home, away from any project.
   */
  static RpcDoor door(Change<CopilotHome> change, Program copilot, RpcDoor.Request request) {
    HomeEnvironment usual = change.home().environment();
    Map<String, String> variables = new HashMap<>(usual.variables());
    variables.keySet().removeIf(WITHHELD.asMatchPredicate());
    variables.putAll(OFFLINE);
    Map<String, String> overrides = new TreeMap<>(usual.overrides());
    overrides.putAll(OFFLINE);
    HomeEnvironment offline = new HomeEnvironment(variables, overrides, usual.forAnyShell());
    Command command =
        offline.command(copilot, List.of("--headless", "--stdio"), change.home().folder());
    return new RpcDoor(
        change.program().processes(), offline, command, new SdkServer(), List.of(request));
  }

  /** It has no handshake. The ping only tells a failed start from a lost answer. */
  @Override
  public JsonNode greet(RpcProgram program, Deadline deadline) {
    return program.call("ping", Json.object(), deadline);
  }

  @Override
  public Framing framing() {
    return new ContentLength();
  }
}
