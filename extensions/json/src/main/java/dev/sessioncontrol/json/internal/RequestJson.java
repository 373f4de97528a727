package dev.sessioncontrol.json.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.WhenBusy;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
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

  static final String ONLY_IF_UNUSED = "only_if_unused";

  private RequestJson() {}

  public static Map<String, Object> params(SessionRef ref, String idKey) {
    return JsonValues.object(
        "harness", ref.harness().value(), idKey, ref.id(), "profile", ref.profile());
  }

  public static Map<String, Object> params(SessionQuery query) {
    Map<String, Object> params = new LinkedHashMap<>();
    params.put("harnesses", query.harnesses().stream().map(HarnessId::value).toList());
    query.profile().ifPresent(profile -> params.put("profile", profile));
    query.cwd().ifPresent(cwd -> params.put("cwd", text(cwd)));
    query.under().ifPresent(under -> params.put("under", text(under)));
    query.search().ifPresent(search -> params.put("search", search));
    params.put("state", query.state().name().toLowerCase(Locale.ROOT));
    params.put("include_child_sessions", query.children());
    query.updatedBefore().ifPresent(time -> params.put("updated_before", time.toString()));
    params.put("limit", query.limit());
    query.cursor().ifPresent(cursor -> params.put("cursor", cursor));
    return params;
  }

  public static SessionQuery query(JsonObject json) {
    SessionQuery.Builder query =
        SessionQuery.builder()
            .harnesses(json.texts("harnesses").stream().map(HarnessId::of).toList());
    json.optionalText("profile").ifPresent(query::profile);
    path(json, "cwd").ifPresent(query::cwd);
    path(json, "under").ifPresent(query::under);
    json.optionalText("search").ifPresent(query::search);
    json.optionalChoice("state", SessionQuery.State.class).ifPresent(query::state);
    json.optionalFlag("include_child_sessions").ifPresent(query::children);
    json.optionalTime("updated_before").ifPresent(query::updatedBefore);
    json.optionalInteger("limit").ifPresent(query::limit);
    json.optionalText("cursor").ifPresent(query::cursor);
    return query.build();
  }

  /** Writes a mutation, whose connection goes by the name that the server gave it. */
  public static Map<String, Object> params(
      SessionMutation mutation, Function<SessionConnection, String> connectionNames) {
    Map<String, Object> params = new LinkedHashMap<>();
    params.put("harness", mutation.harness().value());
    mutation.session().ifPresent(session -> params.put("session", session));
    mutation.profile().ifPresent(profile -> params.put("profile", profile));
    mutation.surface().ifPresent(surface -> params.put("surface", surface));
    mutation.cwd().ifPresent(cwd -> params.put("cwd", text(cwd)));
    mutation.title().ifPresent(title -> params.put("title", title));
    mutation.connection().map(connectionNames).ifPresent(name -> params.put("connection", name));
    mutation.baseUrl().ifPresent(url -> params.put("base_url", url.toString()));
    mutation.credentials().ifPresent(credentials -> params.putAll(params(credentials)));
    if (!mutation.homes().isEmpty()) {
      Map<String, Object> homes = new TreeMap<>();
      mutation.homes().forEach((harness, home) -> homes.put(harness.value(), text(home)));
      params.put("homes", homes);
    }
    params.put("when_busy", mutation.whenBusy().name().toLowerCase(Locale.ROOT));
    mutation.timeout().ifPresent(time -> params.put("timeout_ms", Math.max(1, time.toMillis())));
    mutation
        .expecting()
        .ifPresent(
            plan ->
                params.put(
                    "expecting",
                    new JsonValues.Written(ValueWriter.expected(plan, mutation.onlyIfUnused()))));
    return params;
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
    json.optionalText("base_url").map(RequestJson::url).ifPresent(mutation::baseUrl);
    credentials(json).ifPresent(mutation::credentials);
    json.optionalObject("homes").ifPresent(homes -> readHomes(homes, mutation));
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

  /** supercode spells {@code claude-code} with an underscore here, so both are read. */
  private static void readHomes(JsonObject homes, SessionMutation.Builder mutation) {
    for (String key : homes.keys()) {
      HarnessId harness = HarnessId.of(key.replace('_', '-'));
      path(homes, key).ifPresent(home -> mutation.home(harness, home));
    }
  }

  private static Map<String, Object> params(Credentials credentials) {
    return credentials.username().isEmpty()
        ? Map.of("bearer", credentials.secret())
        : Map.of(
            "basic",
            Map.of("username", credentials.username().get(), "password", credentials.secret()));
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

  private static URI url(String text) {
    try {
      return new URI(text.strip());
    } catch (URISyntaxException e) {
      throw new MalformedJson("base_url is not a URL");
    }
  }
}
