package dev.sessioncontrol.pi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.testkit.PlainSearch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SearchAndUsageTest {
  @AutoClose private FakePi pi;
  @AutoClose private SessionControl control;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    pi = new FakePi(folder);
    control = pi.open(pi.adapter());
  }

  @Test
  void whatStandsForASkillOrAFileIsFoundAndSoIsEscapedText() throws IOException {
    pi.write("a", FakePi.turn("<skill name=\"tidy\" location=\"x\">Put away.</skill>"));
    pi.write("b", FakePi.turn("<file name=\"/notes/milk.txt\">buy</file>\n"));
    pi.write("c", FakePi.turn("flaky retry").replace("flaky", "fl\\u0061ky"));
    // Without names, the titles would be hits by themselves.
    pi.append("a", FakePi.name("one"));
    pi.append("b", FakePi.name("two"));
    pi.append("c", FakePi.name("three"));

    PlainSearch plain = PlainSearch.of(control, HarnessId.PI);
    for (String phrase : List.of("/skill:tidy", "skill", "@/notes/milk", "FLAKY re", "Put away")) {
      plain.assertFinds(control, phrase);
    }
  }

  @Test
  void everyRecordWithUsageCountsOnEveryBranch() throws IOException {
    pi.write(
        "a",
        FakePi.turn("go")
            + answer("left", 1, 1, "0.5")
            + answer("live", 2, 2, "0.25")
            + """
            {"type":"usage","id":"u","timestamp":"2026-03-01T11:00:00.000Z","model":"warm",\
            "usage":{"input":0,"output":0,"cacheRead":40,"cacheWrite":7,"cost":{"total":2}}}
            {"type":"compaction","id":"c","summary":"s","usage":{"input":8,"output":3}}
            {"type":"message","id":"t","message":{"role":"toolResult","usage":{"input":16},\
            "details":{"usage":{"input":1000}}}}
            {"type":"custom","id":"x","data":{"usage":{"input":1000}}}
            """);

    UsageReport report = usage(UsageReport.By.MODEL);
    assertThat(report.total().tokens()).isEqualTo(TokenCounts.of(27L, 3L, 40L, 7L));
    assertThat(report.total().cost().orElseThrow()).isEqualByComparingTo("2.75");
    assertThat(report.groups()).map(g -> g.key().orElse("")).containsExactly("warm", "", "m");
  }

  @Test
  void aClonesCallsCountForItsSourceButAnEqualIdIsNoCopy() throws IOException {
    String shared = FakePi.turn("go") + answer("same", 1, 1, "0");
    pi.write("source", shared + answer("later", 9, 2, "0"));
    Path clone = pi.write("clone", shared + answer("own", 5, 4, "0"));
    Files.writeString(clone, Files.readString(clone).replaceFirst("T10:00", "T10:30"));
    pi.write("other", FakePi.turn("go") + answer("same", 2, 8, "0"));

    assertThat(inputs()).containsExactly("other 8", "clone 4", "source 3");
    assertThat(usage(UsageReport.By.HARNESS).total().cost()).as("of an unpriced model").isEmpty();
    Files.delete(pi.file("source"));
    assertThat(inputs()).containsExactly("other 8", "clone 5");
  }

  @Test
  void aDamagedCallIsAProblemBesideTheOthers() throws IOException {
    pi.write("a", FakePi.turn("go") + "{\"usage\":{\"inp\n" + answer("b", 1, 5, "1"));

    UsageReport report = usage(UsageReport.By.HARNESS);
    assertThat(report.problems()).singleElement().asString().contains("Passed over");
    assertThat(report.total().cost().orElseThrow()).isEqualByComparingTo(BigDecimal.ONE);
  }

  private UsageReport usage(UsageReport.By by) {
    return control.usage(SessionQuery.builder().build(), by);
  }

  private List<String> inputs() {
    return usage(UsageReport.By.CONVERSATION).groups().stream()
        .map(group -> group.key().orElseThrow() + " " + group.tokens().input().orElse(0))
        .toList();
  }

  private static String answer(String id, int second, int input, String cost) {
    return """
    {"type":"message","id":"%s","parentId":"e1","message":{"role":"assistant","model":"m",\
    "timestamp":%s,"usage":{"input":%s,"cost":{"input":99,"total":%s}}}}
    """
        .formatted(id, FakePi.START.plusSeconds(second).toEpochMilli(), input, cost);
  }
}
