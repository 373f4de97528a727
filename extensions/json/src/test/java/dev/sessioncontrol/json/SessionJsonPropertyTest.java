package dev.sessioncontrol.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The public readers give back what was written, and refuse anything else in one way. */
class SessionJsonPropertyTest {
  private static final Pattern SCALAR = Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|[\\w.+-]++");
  private static final String[] DAMAGE = {
    "", "null", "-1", "1e99", "0.5", "true", "\"\"", "\"Not one\"", "[]", "[null]", "{}", "{"
  };

  private record Written(Object value, String json, Function<String, Object> reader) {
    static <T> Written of(T value, Function<T, String> writer, Function<String, Object> reader) {
      return new Written(value, writer.apply(value), reader);
    }
  }

  private static List<Written> values(MadeUpValues make) {
    return List.of(
        Written.of(make.row(), each -> SessionJson.write(each), SessionJson::readRow),
        Written.of(make.page(), each -> SessionJson.write(each), SessionJson::readPage),
        Written.of(make.outcome(), each -> SessionJson.write(each), SessionJson::readOutcome),
        Written.of(make.plan(), each -> SessionJson.write(each), SessionJson::readPlan),
        Written.of(make.backup(), each -> SessionJson.write(each), SessionJson::readBackup),
        Written.of(make.searchPage(), each -> SessionJson.write(each), SessionJson::readSearchPage),
        Written.of(
            make.usageReport(), each -> SessionJson.write(each), SessionJson::readUsageReport),
        Written.of(
            make.transcriptPage(),
            each -> SessionJson.write(each),
            SessionJson::readTranscriptPage),
        Written.of(
            make.resumeCommand(), each -> SessionJson.write(each), SessionJson::readResumeCommand));
  }

  @Property(seed = "53", tries = 300)
  void aValueReadsBackEqualAlsoBesideALaterKey(@ForAll long seed) {
    for (Written written : values(new MadeUpValues(seed))) {
      assertThat(written.reader.apply(written.json)).as(written.json).isEqualTo(written.value);
      assertThat(written.reader.apply("{\"later\":[{}]," + written.json.substring(1) + "\n"))
          .isEqualTo(written.value);
    }
  }

  /** The JSON has what a harness answers, and not a reason that another one hides. */
  @Property(seed = "54", tries = 100)
  void aHarnessReadsBackWithTheSameAnswers(@ForAll long seed) {
    MadeUpValues make = new MadeUpValues(seed);
    List<HarnessInfo> harnesses = make.some(make::harness);
    String all = SessionJson.writeHarnesses(harnesses);
    String one = SessionJson.write(make.harness());

    assertThat(SessionJson.writeHarnesses(SessionJson.readHarnesses(all))).isEqualTo(all);
    assertThat(SessionJson.write(SessionJson.readHarness(one))).isEqualTo(one);
  }

  @Property(seed = "55", tries = 300)
  void anErrorKeepsItsReasonAndItsEffect(@ForAll long seed) {
    MadeUpValues make = new MadeUpValues(seed);
    SessionControlException error = make.error();
    String alone = SessionJson.write(error);

    for (String json :
        List.of(alone, SessionJson.write(SessionMutation.of(make.row().ref()), error))) {
      SessionControlException read = SessionJson.readError(json);
      assertThat(read.reason()).isEqualTo(error.reason());
      assertThat(read.effect()).isEqualTo(error.effect());
      assertThat(SessionJson.write(read)).isEqualTo(alone);
    }
  }

  @Property(seed = "56", tries = 500)
  void damagedTextIsReadOrIsABadArgument(@ForAll long seed) {
    MadeUpValues make = new MadeUpValues(seed);
    for (Written written : values(make)) {
      MatchResult at =
          make.oneOf(SCALAR.matcher(written.json).results().toArray(MatchResult[]::new));
      String damaged =
          new StringBuilder(written.json)
              .replace(at.start(), at.end(), make.oneOf(DAMAGE))
              .toString();
      try {
        assertThat(written.reader.apply(damaged)).hasSameClassAs(written.value);
      } catch (SessionControlException e) {
        assertThat(e.reason()).as(damaged).isEqualTo(Reason.BAD_ARGUMENT);
      }
    }
  }

  @Example
  void anErrorIsNeverReadAsAnOutcomeOrAnEmptyPage() {
    String error = SessionJson.write(SessionControlException.of(Reason.TIMED_OUT, "Late."));

    assertThatThrownBy(() -> SessionJson.readOutcome(error))
        .hasMessage("The text is not an outcome: harness is missing.");
    assertThatThrownBy(() -> SessionJson.readPage(error))
        .hasMessage("The text is not a page: sessions is missing.");
  }
}
