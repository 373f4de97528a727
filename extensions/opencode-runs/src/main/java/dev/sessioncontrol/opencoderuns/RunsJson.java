package dev.sessioncontrol.opencoderuns;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.opencoderuns.internal.Members;
import dev.sessioncontrol.opencoderuns.internal.SavedRun;
import dev.sessioncontrol.support.internal.Json;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes this package's values as one line of JSON. A run has its state file's keys. */
public final class RunsJson {
  // JSON allows these raw, but terminals obey them and some readers end a line at them.
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028\\u2029]");

  private RunsJson() {}

  /** Returns the run's state, with its {@code status}. */
  public static String write(Run run) {
    return line(tree(run));
  }

  /** Returns the run, with {@code reused}, {@code reason} and {@code warnings}. */
  public static String write(RunOutcome outcome) {
    ObjectNode json =
        tree(outcome.run()).put("reused", outcome.reused()).put("reason", word(outcome.cause()));
    outcome.warnings().forEach(json.putArray("warnings")::add);
    return line(json);
  }

  /** Returns {@code url}, {@code healthy} and {@code version}, and the process if it is known. */
  public static String write(RunServer server) {
    return line(tree(server));
  }

  /** Returns {@code version}, {@code server}, {@code sessions} and {@code problems}. */
  public static String write(RunListing listing) {
    ObjectNode json = Json.object().put("version", Members.VERSION);
    json.set("server", tree(listing.server()));
    json.putArray("sessions").addAll(listing.runs().stream().map(RunsJson::tree).toList());
    listing.problems().forEach(json.putArray("problems")::add);
    return line(json);
  }

  private static ObjectNode tree(Run run) {
    return SavedRun.toJson(run).put("status", word(run.status()));
  }

  private static ObjectNode tree(RunServer server) {
    ObjectNode json =
        Json.object()
            .put("url", server.url().toString())
            .put("healthy", server.healthy())
            .put("version", server.version().orElse(null));
    server.pid().ifPresent(pid -> json.put("pid", pid));
    server.logPath().ifPresent(log -> json.put("logPath", log.toString()));
    return json;
  }

  private static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static String line(JsonNode json) {
    return CONTROL
        .matcher(Json.write(json))
        .replaceAll(found -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
  }
}
