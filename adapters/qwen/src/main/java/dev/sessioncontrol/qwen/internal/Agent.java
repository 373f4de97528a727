package dev.sessioncontrol.qwen.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A {@code qwen --acp} of our own. It is bare: it loads no hook, extension or MCP server. */
final class Agent {
  private static final int LONGEST_TITLE = 200;
  static final String RENAME = "renameSession";

  private Agent() {}

  static Command command(QwenHome home, Program qwen, Path folder, String... more) {
    List<String> arguments = Stream.concat(Stream.of("--acp", "--bare"), Stream.of(more)).toList();
    return new Command(qwen, arguments, home.doorVariables(), folder);
  }

  static void checkTitle(SessionMutation mutation) {
    Checks.require(
        mutation.title().orElse("").length() <= LONGEST_TITLE,
        "Qwen Code takes a title of at most " + LONGEST_TITLE + " characters.");
  }

  /** Returns the parameters that name a conversation, with the mutation's title if it has one. */
  static ObjectNode params(String id, Path workspace, Optional<String> title) {
    ObjectNode params = Json.object().put("sessionId", id).put("cwd", workspace.toString());
    title.ifPresent(given -> params.put("title", given));
    return params;
  }
}
