package dev.sessioncontrol.claudecode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One run of {@code claude} that takes requests as JSON lines, runs no turn, and ends. */
final class Headless {
  static final String SAFE_MODE = "--safe-mode";

  /**
   * It loads no settings and has no tools, so nothing of the user's or the project's runs. Without
   * the user's settings it also skips its sweep of old conversations.
   */
  private static final List<String> OPTIONS =
      List.of(
          "--print",
          "--verbose",
          "--input-format=stream-json",
          "--output-format=stream-json",
          SAFE_MODE,
          "--setting-sources=",
          "--tools=");

  /** A caller inside Claude Code may have these, which would start a turn or have nothing saved. */
  private static final Set<String> NOT_INHERITED =
      Set.of(
          "CLAUDECODE",
          "CLAUDE_CODE_CHILD_SESSION",
          "CLAUDE_CODE_RESUME_INTERRUPTED_TURN",
          "CLAUDE_CODE_SKIP_PROMPT_HISTORY");

  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cf}\\p{Zl}\\p{Zp}]");

  private final Change<ClaudeCodeHome> change;
  private final Program claude;
  private final Map<String, String> environment;
  private final List<ObjectNode> requests = new ArrayList<>();

  /** Prepares a run that sets the mutation's title, if that has one. */
  Headless(Change<ClaudeCodeHome> change, HarnessContext context, Deadline deadline) {
    this.change = change;
    this.claude = change.program().usable(deadline);
    // The home's variable is set only if it must be, since it also moves ~/.claude.json.
    this.environment = new HashMap<>(context.environment());
    environment.putAll(change.home().environment().overrides());
    environment.keySet().removeAll(NOT_INHERITED);
    environment.put("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    // Under the name that --print gives itself, a fork would be hidden from Claude Code's picker.
    environment.put("CLAUDE_CODE_ENTRYPOINT", "session-control");
    change.mutation().title().map(Headless::renaming).ifPresent(requests::add);
  }

  /** Has the run store a note for the model, which is no prompt and starts no turn. */
  Headless noting(String text) {
    ObjectNode note =
        Json.object().put("type", "user").put("isSynthetic", true).put("shouldQuery", false);
    note.putObject("message").put("role", "user").put("content", text);
    requests.add(note);
    return this;
  }

  /** Returns the door that runs it in a folder. */
  Door door(Path folder, List<String> arguments) {
    Command command =
        new Command(
            claude,
            Stream.concat(OPTIONS.stream(), arguments.stream()).toList(),
            environment,
            folder);
    List<String> lines = requests.stream().map(Json::write).toList();
    byte[] input = (String.join("\n", lines) + "\n").getBytes(UTF_8);
    return Door.of(
        change.home().environment().narrate(command) + ": " + String.join(", ", lines),
        (halfway, deadline) ->
            change
                .program()
                .processes()
                .change(command, input, Headless::receipt, halfway, deadline));
  }

  private static ObjectNode renaming(String title) {
    Checks.require(
        !INVISIBLE.matcher(title).find(),
        "claude would store a space for each invisible character of this title, such as an emoji's"
            + " joiner. Leave those out.");
    ObjectNode request = Json.object().put("type", "control_request").put("request_id", "1");
    request.putObject("request").put("subtype", "rename_session").put("title", title);
    return request;
  }

  /** It exits with 0 after a request that it has refused. */
  private static Receipt receipt(ChildProcesses.Exit exit) {
    return exit.stdout()
        .lines()
        .map(Json::parse)
        .flatMap(reply -> Stream.of(reply.at("/response/error"), reply.at("/errors/0")))
        .filter(JsonNode::isTextual)
        .findFirst()
        .map(
            error ->
                Receipt.refused(
                    Reason.DOOR_FAILED, "claude refused: " + Text.excerpt(error.asText())))
        .orElseGet(() -> exit.toReceipt("claude", exit.code() == 0));
  }
}
