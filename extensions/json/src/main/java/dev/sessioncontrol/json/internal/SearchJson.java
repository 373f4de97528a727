package dev.sessioncontrol.json.internal;

import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionQuery;
import java.util.Optional;

/** Writes and reads a search and its pages. */
public final class SearchJson {
  private SearchJson() {}

  public static JsonMap params(SearchQuery query) {
    return JsonMap.of("text", query.text())
        .with("tools", query.tools())
        .withAll(RequestJson.params(query.filters()));
  }

  /** Reads a search whose filters have been read. */
  public static SearchQuery query(JsonObject json, SessionQuery filters) {
    return SearchQuery.builder(json.text("text"))
        .tools(json.optionalFlag("tools").orElse(false))
        .filters(filters)
        .build();
  }

  public static JsonMap write(SearchPage page) {
    return new JsonMap()
        .withEach("hits", page.hits(), SearchJson::write)
        .with("next_cursor", page.nextCursor())
        .withEach("problems", page.problems(), ValueWriter::problem);
  }

  private static JsonMap write(SearchHit hit) {
    return JsonMap.of("row", ValueWriter.row(hit.row()))
        .withEach("matches", hit.matches(), SearchJson::write);
  }

  private static JsonMap write(SearchMatch match) {
    return JsonMap.of("kind", match.kind().wireName())
        .with("snippet", match.snippet())
        .with("start", match.start())
        .with("end", match.end())
        .with("time", match.time());
  }

  public static SearchPage read(JsonObject json) {
    return SearchPage.of(
        json.objects("hits", SearchJson::readHit),
        json.optionalText("next_cursor").orElse(null),
        json.optionalObjects("problems", ValueReader::problem));
  }

  /** A match of a kind that a later release has added is passed over, and its hit is kept. */
  private static SearchHit readHit(JsonObject json) {
    return SearchHit.of(
        ValueReader.row(json.object("row")),
        json.objects("matches", SearchJson::readMatch).stream().flatMap(Optional::stream).toList());
  }

  private static Optional<SearchMatch> readMatch(JsonObject json) {
    return json.knownChoice("kind", SearchMatch.Kind.class).map(kind -> readMatch(kind, json));
  }

  private static SearchMatch readMatch(SearchMatch.Kind kind, JsonObject json) {
    String snippet = json.text("snippet");
    int start = json.integer("start");
    int end = json.integer("end");
    if (start < 0 || start > end || end > snippet.length()) {
      throw new MalformedJson("start and end must lie in the snippet");
    }
    return SearchMatch.of(kind, snippet, start, end, json.optionalTime("time").orElse(null));
  }
}
