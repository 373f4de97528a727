package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.MalformedJson;
import dev.sessioncontrol.json.internal.RequestJson;
import dev.sessioncontrol.json.internal.SearchJson;
import dev.sessioncontrol.json.internal.UsageJson;
import dev.sessioncontrol.json.internal.ValueReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The calls for which a server reads through its conversations: a search, and a count of usage.
 *
 * @param timeout how long the host may be silent
 */
record RemoteSweeps(Client client, Duration timeout) {
  /** The longest phrase with the words around it, were every character escaped. */
  private static final long BYTES_A_MATCH = 8 * SearchQuery.MAX_TEXT_LENGTH;

  private static final long BYTES_A_HIT =
      Client.BYTES_A_ROW + SearchHit.MAX_MATCHES * BYTES_A_MATCH;

  private record UsagePage(UsageReport part, @Nullable String nextCursor) {
    static UsagePage read(JsonObject answer) {
      UsagePage page =
          new UsagePage(UsageJson.read(answer), answer.optionalText("next_cursor").orElse(null));
      if (page.part.groups().isEmpty() && page.nextCursor != null) {
        throw new MalformedJson("a page that is not the last has no groups");
      }
      return page;
    }
  }

  /** A server ends a very long page early, so the rest of it is asked for. */
  SearchPage search(SearchQuery query) {
    List<SearchHit> hits = new ArrayList<>();
    Set<SessionProblem> problems = new LinkedHashSet<>();
    SessionQuery rest = query.filters();
    while (true) {
      SearchPage part = onePage(query.toBuilder().filters(rest).build());
      hits.addAll(part.hits());
      problems.addAll(part.problems());
      String cursor = part.nextCursor().orElse(null);
      int wanted = query.filters().limit() - hits.size();
      if (cursor == null || wanted <= 0 || part.hits().isEmpty()) {
        return SearchPage.of(hits, cursor, problems);
      }
      rest = rest.toBuilder().cursor(cursor).limit(wanted).build();
    }
  }

  private SearchPage onePage(SearchQuery query) {
    int room = Client.roomFor(query.filters().limit(), BYTES_A_HIT);
    return call("search", SearchJson.params(query), room, SearchJson::read);
  }

  UsageReport usage(SessionQuery query, UsageReport.By by) {
    List<UsageGroup> groups = new ArrayList<>();
    String cursor = null;
    while (true) {
      JsonMap params =
          RequestJson.params(query.toBuilder().cursor(cursor).build()).with("by", by.wireName());
      UsagePage page = call("usage", params, Client.LARGEST_ANSWER, UsagePage::read);
      groups.addAll(page.part().groups());
      cursor = page.nextCursor();
      if (cursor == null) {
        return UsageReport.of(groups, page.part().total(), page.part().problems());
      }
    }
  }

  /** A 0.1.0 server's own refusal names only a method. */
  private <T> T call(String name, JsonMap params, int room, Function<JsonObject, T> reader) {
    try {
      return client.readCancellably(
          "sessions." + name, params, Patience.forCopying(timeout), room, reader);
    } catch (SessionControlException e) {
      throw e.reason() == Reason.TOO_OLD
          ? SessionControlException.of(Reason.NO_DOOR, ValueReader.hostLacks(name))
          : e;
    }
  }
}
