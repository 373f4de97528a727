package dev.sessioncontrol.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import dev.sessioncontrol.json.internal.RequestJson;
import dev.sessioncontrol.json.internal.SearchJson;
import dev.sessioncontrol.json.internal.UsageJson;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The keys of a search and of usage are fixed, and what is written reads back. */
class SearchAndUsageJsonTest {
  private static final SessionRow ROW =
      SessionRow.builder(SessionRef.of(HarnessId.PI, "a"), Instant.EPOCH).build();
  private static final String ROW_JSON =
      "{'harness':'pi','id':'a','updated_at':'1970-01-01T00:00:00Z','archived':false}";
  private static final List<SessionProblem> PROBLEMS =
      List.of(SessionProblem.of(HarnessId.PI, "Why."));
  private static final String PROBLEMS_JSON = "'problems':[{'harness':'pi','message':'Why.'}]";

  private static String quoted(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  private static JsonObject parsed(String singleQuoted) {
    return JsonObject.of(JsonValues.parse(quoted(singleQuoted).getBytes(UTF_8)), "it");
  }

  private static SearchPage pageWith(String matches) {
    return SearchJson.read(
        parsed("{'hits':[{'row':" + ROW_JSON + ",'matches':[" + matches + "]}]}"));
  }

  @Test
  void aPageOfHits() {
    List<SearchMatch> matches =
        List.of(
            SearchMatch.of(SearchMatch.Kind.TOOL_CALL, "😀 flaky", 3, 8, Instant.EPOCH),
            SearchMatch.of(SearchMatch.Kind.TITLE, "flaky", 0, 5, null));
    SearchPage page = SearchPage.of(List.of(SearchHit.of(ROW, matches)), "c", PROBLEMS);
    String json =
        "{'hits':[{'row':"
            + ROW_JSON
            + ",'matches':[{'kind':'tool_call','snippet':'😀"
            + " flaky','start':3,'end':8,'time':'1970-01-01T00:00:00Z'},{'kind':'title','snippet':'flaky','start':0,'end':5}]}],'next_cursor':'c',"
            + PROBLEMS_JSON
            + "}";

    assertThat(SessionJson.write(page)).isEqualTo(quoted(json));
    assertThat(SearchJson.read(parsed(json))).isEqualTo(page);
  }

  @Test
  void aHitOutlivesAMatchOfAnUnknownKind() {
    assertThat(pageWith("{'kind':'new'}").hits()).containsExactly(SearchHit.of(ROW, List.of()));
  }

  @ParameterizedTest
  @CsvSource({"-1, 1", "2, 1", "0, 4"})
  void aPhraseOutsideItsSnippetIsMalformed(int start, int end) {
    String match = "{'kind':'user','snippet':'abc','start':" + start + ",'end':" + end + "}";

    assertThatThrownBy(() -> pageWith(match)).isInstanceOf(MalformedJson.class);
  }

  @Test
  void aSearchKeepsItsPhraseApartFromTheFilterOnTitles() {
    SearchQuery query =
        SearchQuery.builder(" flaky ")
            .tools(true)
            .filters(SessionQuery.builder().search("retry").limit(3).cursor("c").build())
            .build();
    JsonObject sent = parsed(JsonValues.write(SearchJson.params(query)));

    assertThat(SearchJson.query(sent, RequestJson.query(sent))).isEqualTo(query);
  }

  @Test
  void usageLeavesOutWhatIsNotKnownAndKeepsAStoredZero() {
    UsageGroup known =
        UsageGroup.builder()
            .key("a")
            .row(ROW)
            .conversations(1)
            .bytes(1L << 40)
            .tokens(TokenCounts.of(1L, 2L, 3L, 0L))
            .cost(new BigDecimal("0.25"))
            .build();
    UsageGroup unknown = UsageGroup.builder().conversations(2).build();
    UsageReport report = UsageReport.of(List.of(known), unknown, PROBLEMS);
    String json =
        "{'groups':[{'key':'a','row':"
            + ROW_JSON
            + ",'conversations':1,'bytes':1099511627776,'input_tokens':1,'output_tokens':2,'cache_read_tokens':3,'cache_write_tokens':0,'cost':0.25}],'total':{'conversations':2},"
            + PROBLEMS_JSON
            + "}";

    assertThat(SessionJson.write(report)).isEqualTo(quoted(json));
    assertThat(UsageJson.read(parsed(json))).isEqualTo(report);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "20", "0.000015", "1234.56789012345678901"})
  void aCostKeepsItsDigits(String cost) {
    UsageGroup total = UsageGroup.builder().cost(new BigDecimal(cost)).build();
    String json = SessionJson.write(UsageReport.of(List.of(), total, List.of()));

    assertThat(json).contains("\"cost\":" + cost + "}");
    assertThat(UsageJson.read(parsed(json)).total()).isEqualTo(total);
  }
}
