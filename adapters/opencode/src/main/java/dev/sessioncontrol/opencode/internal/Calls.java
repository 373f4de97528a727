package dev.sessioncontrol.opencode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;

/** The request for each verb. */
final class Calls {
  private Calls() {}

  /**
   * Returns the request.
   *
   * @param local whether the server sees this machine's folders
   */
  static HttpCall of(SessionVerb verb, SessionMutation mutation, boolean local) {
    String id = mutation.session().orElse("");
    return switch (verb) {
      case NEW -> create(mutation, local);
      case ARCHIVE -> setArchived(id, System.currentTimeMillis());
      // The server ignores null, and has no other way to clear the time.
      case UNARCHIVE -> setArchived(id, 0);
      case RENAME ->
          HttpCall.of("PATCH", "session", id)
              .withBody(Json.object().put("title", mutation.title().orElseThrow()));
      case DELETE -> HttpCall.of("DELETE", "session", id);
      case RESET -> throw new IllegalArgumentException("The door table gives OpenCode no reset");
    };
  }

  /** Names the folder in a header, which is decoded once. The query parameter is decoded twice. */
  static HttpCall inFolder(HttpCall call, String folder) {
    return call.withHeader(
        "x-opencode-directory", URLEncoder.encode(folder, UTF_8).replace("+", "%20"));
  }

  private static HttpCall create(SessionMutation mutation, boolean local) {
    if (mutation.session().isPresent()) {
      throw Checks.badArgument("OpenCode cannot start a session afresh, so new takes no session.");
    }
    ObjectNode body = Json.object();
    mutation.title().ifPresent(title -> body.put("title", title));
    HttpCall call = HttpCall.of("POST", "session").withBody(body);
    Path folder = mutation.cwd().orElse(null);
    if (folder == null) {
      return call;
    }
    // The server would accept it, and fail at the first prompt.
    if (local && !Files.isDirectory(folder)) {
      throw Checks.badArgument("cwd " + Text.excerpt(folder.toString()) + " is not a folder.");
    }
    return inFolder(call, folder.toString());
  }

  private static HttpCall setArchived(String id, long time) {
    return HttpCall.of("PATCH", "session", id)
        .withBody(Json.object().set("time", Json.object().put("archived", time)));
  }
}
