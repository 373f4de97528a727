package dev.sessioncontrol.json.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.WhenBusy;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Queries and mutations as a method's params. The readers leave {@link JsonObject#refuseOtherKeys}
 * to the method, which may have keys of its own.
 */
public final class RequestJson {
  /** The largest request, with its newline. */
  public static final int MAX_BYTES = 8 * 1024 * 1024;

  private static final String ONLY_IF_UNUSED = "only_if_unused";

  private RequestJson() {}

  public static JsonMap params(SessionQuery query) {
    return JsonMap.of("harnesses", query.harnesses().stream().map(HarnessId::value).toList())
        .with("profile", query.profile())
        .with("cwd", query.cwd().map(RequestJson::text))
        .with("under", query.under().map(RequestJson::text))
        .with("missing_cwd", query.missingCwd() ? true : null)
        .with("search", query.search())
        .with("state", ValueWriter.word(query.state()))
        .with("include_child_sessions", query.children())
        .with("updated_before", query.updatedBefore())
        .with("updated_after", query.updatedAfter())
        .with("limit", query.limit())
        .with("cursor", query.cursor());
  }

  public static SessionQuery query(JsonObject json) {
    SessionQuery.Builder query =
        SessionQuery.builder()
            .harnesses(json.texts("harnesses").stream().map(HarnessId::of).toList());
    json.optionalText("profile").ifPresent(query::profile);
    path(json, "cwd").ifPresent(query::cwd);
    path(json, "under").ifPresent(query::under);
    json.optionalFlag("missing_cwd").ifPresent(query::missingCwd);
    json.optionalText("search").ifPresent(query::search);
    json.optionalChoice("state", SessionQuery.State.class).ifPresent(query::state);
    json.optionalFlag("include_child_sessions").ifPresent(query::children);
    json.optionalTime("updated_before").ifPresent(query::updatedBefore);
    json.optionalTime("updated_after").ifPresent(query::updatedAfter);
    json.optionalInteger("limit").ifPresent(query::limit);
    json.optionalText("cursor").ifPresent(query::cursor);
    return query.build();
  }

  /**
   * Writes a mutation, whose connection goes by the name that the server gave it. What 0.1.0 did
   * not have is written only if it is set, and a server of that release then refuses the request.
   */
  public static JsonMap params(
      SessionMutation mutation, Function<SessionConnection, String> connectionNames) {
    Map<String, Object> homes = new TreeMap<>();
    mutation.homes().forEach((harness, home) -> homes.put(harness.value(), text(home)));
    return ValueWriter.target(mutation)
        .with("cwd", mutation.cwd().map(RequestJson::text))
        .with("title", mutation.title())
        .with("connection", mutation.connection().map(connectionNames))
        .with("base_url", mutation.baseUrl())
        .withAll(mutation.credentials().map(RequestJson::params).orElseGet(JsonMap::new))
        .with("homes", homes.isEmpty() ? null : homes)
        .with("keep_backup", mutation.keepBackup() ? true : null)
        .with("backup", mutation.backupId())
        .with("to", mutation.to())
        .with("up_to", mutation.upTo())
        .with("when_busy", ValueWriter.word(mutation.whenBusy()))
        .with("timeout_ms", mutation.timeout().map(time -> Math.max(1, time.toMillis())))
        .with(
            "expecting", mutation.expecting().map(plan -> expected(plan, mutation.onlyIfUnused())));
  }

  /**
   * Writes the plan that a mutation expects, and how strictly. That goes inside the plan, where a
   * 0.1.0 server passes over a key that it does not know: beside it, it would refuse the request.
   */
  private static JsonMap expected(SessionPlan plan, boolean onlyIfUnused) {
    return ValueWriter.plan(plan).with(ONLY_IF_UNUSED, onlyIfUnused ? true : null);
  }

  public static SessionMutation mutation(
      JsonObject json, Function<String, SessionConnection> connections) {
    SessionMutation.Builder mutation = SessionMutation.builder(ValueReader.harnessId(json));
    json.optionalText("session").ifPresent(mutation::session);
    json.optionalText("profile").ifPresent(mutation::profile);
    json.optionalText("surface").ifPresent(mutation::surface);
    path(json, "cwd").ifPresent(mutation::cwd);
    json.optionalText("title").ifPresent(mutation::title);
    json.optionalText("connection").map(connections).ifPresent(mutation::connection);
    json.optionalUrl("base_url").ifPresent(mutation::baseUrl);
    credentials(json).ifPresent(mutation::credentials);
    json.optionalObject("homes").ifPresent(homes -> readHomes(homes, mutation));
    json.optionalFlag("keep_backup").ifPresent(mutation::keepBackup);
    json.optionalText("backup").ifPresent(mutation::backupId);
    json.optionalText("to").map(HarnessId::of).ifPresent(mutation::to);
    json.optionalInteger("up_to").ifPresent(mutation::upTo);
    json.optionalChoice("when_busy", WhenBusy.class).ifPresent(mutation::whenBusy);
    json.optionalLong("timeout_ms").map(Duration::ofMillis).ifPresent(mutation::timeout);
    json.optionalObject("expecting")
        .ifPresent(
            plan ->
                mutation
                    .expecting(ValueReader.plan(plan))
                    .onlyIfUnused(plan.optionalFlag(ONLY_IF_UNUSED).orElse(false)));
    return mutation.build();
  }

  /** Writes the params of {@code runtimes.start}. */
  public static JsonMap params(HarnessId harness, Path cwd) {
    return JsonMap.of("harness", harness).with("cwd", text(cwd));
  }

  /** Reads a folder that must be given. */
  public static Path cwd(JsonObject json) {
    return path(json, "cwd").orElseThrow(() -> new MalformedJson("cwd is missing"));
  }

  /** supercode spells {@code claude-code} with an underscore here, so both are read. */
  private static void readHomes(JsonObject homes, SessionMutation.Builder mutation) {
    for (String key : homes.keys()) {
      HarnessId harness = HarnessId.of(key.replace('_', '-'));
      path(homes, key).ifPresent(home -> mutation.home(harness, home));
    }
  }

  private static JsonMap params(Credentials credentials) {
    return credentials.username().isEmpty()
        ? JsonMap.of("bearer", credentials.secret())
        : JsonMap.of(
            "basic",
            JsonMap.of("username", credentials.username()).with("password", credentials.secret()));
  }

  private static Optional<Credentials> credentials(JsonObject json) {
    Optional<String> bearer = json.optionalText("bearer");
    JsonObject basic = json.optionalObject("basic").orElse(null);
    if (basic == null) {
      return bearer.map(Credentials::bearer);
    }
    if (bearer.isPresent()) {
      throw new MalformedJson("give bearer or basic, not both");
    }
    Credentials credentials = Credentials.basic(basic.text("username"), basic.text("password"));
    basic.refuseOtherKeys();
    return Optional.of(credentials);
  }

  /** Every system reads a forward slash, so a Windows client can name a folder elsewhere. */
  private static String text(Path path) {
    return path.toString().replace(path.getFileSystem().getSeparator(), "/");
  }

  /** A relative path would be resolved in the server's folder, which the caller does not know. */
  private static Optional<Path> path(JsonObject json, String key) {
    try {
      Optional<Path> path = json.optionalText(key).map(Path::of);
      if (path.isPresent() && !path.get().isAbsolute()) {
        throw new MalformedJson(key + " must be an absolute path on the serving host");
      }
      return path;
    } catch (InvalidPathException e) {
      throw new MalformedJson(key + " is not a path on the serving host");
    }
  }
}
