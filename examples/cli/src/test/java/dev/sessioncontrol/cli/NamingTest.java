package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Naming a conversation by a start of its id, without its harness, or on standard input. */
class NamingTest extends WithBackups {
  private static final Duration DAY = Duration.ofDays(1);

  /** Returns the id of the conversation that the words mean to a command that reads. */
  private String read(String words) throws IOException {
    assertThat(run(("export --json " + words).split(" ", -1))).as(out).isZero();
    return jsonLines().get(0).at("/row/id").asText();
  }

  private int pipe(String input, String... args) {
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    int exitCode = cli(new ByteArrayInputStream(input.getBytes(UTF_8)), said).run(args);
    out = said.toString(UTF_8);
    return exitCode;
  }

  private Cli cli(InputStream in, OutputStream said) {
    return new Cli(
        new Terminal(in, said, said, UTF_8, false),
        environment,
        () -> LocalSessionControl.builder().adapters(harnesses));
  }

  @Test
  void aUniqueStartNamesAConversationWithOrWithoutItsHarness() throws IOException {
    InMemoryHarness claude = InMemoryHarness.of(HarnessId.CLAUDE_CODE);
    harnesses.add(claude);
    add(claude, "seventh", "title", DAY);
    addChild(first, "child", Instant.EPOCH);
    run("archive", "codex", "second");

    assertThat(read("fi")).isEqualTo("first");
    assertThat(read("codex se")).isEqualTo("second");
    assertThat(read("claude se")).isEqualTo("seventh");
    assertThat(read("chi")).isEqualTo("child");
  }

  @Test
  void anExactIdWinsAndCostsNoListing() throws IOException {
    add(codex, "first-of-many", "title", DAY);
    List<String> calls = new ArrayList<>();
    try (SessionControl real =
        LocalSessionControl.builder().environment(environment).adapters(harnesses).build()) {
      SessionControl watched =
          (SessionControl)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {SessionControl.class},
                  (proxy, method, arguments) -> {
                    calls.add(method.getName());
                    return real.find((SessionRef) arguments[0]);
                  });
      Cli cli = cli(InputStream.nullInputStream(), OutputStream.nullOutputStream());
      Resolver resolver = new Resolver(cli, watched, Resolver.Among.STORES, Resolver.Takes.STARTS);
      for (HarnessId harness : new HarnessId[] {HarnessId.CODEX, null}) {
        assertThat(resolver.resolve(new Name(new Name.Place(harness, null), "first")))
            .contains(new Resolver.Match(first, true));
      }
    }
    assertThat(calls).containsOnly("find");
    assertThat(read("first")).isEqualTo("first");
  }

  @Test
  void anAmbiguousStartListsTheCandidates() {
    add(openClaw, "fire", "evil\nerror: forged", DAY);

    assertThat(run("show", "fir")).isEqualTo(2);
    assertThat(err).contains("fits 2 conversations", "codex first", "日本語 title", "openclaw fire");
    assertThat(err.lines()).hasSize(3);

    IntStream.range(0, 30).forEach(n -> add(codex, "many-" + n, "title", DAY));
    assertThat(run("show", "many")).isEqualTo(2);
    assertThat(err.lines()).hasSize(12).last().asString().contains("and 20 more");
  }

  @Test
  void aPersonGetsTheCandidatesAsATable() {
    add(openClaw, "fire", "long ".repeat(40), DAY);
    environment.put("TERM", "xterm");
    type("");

    assertThat(run("show", "fir")).isEqualTo(2);
    assertThat(err.lines().skip(1))
        .hasSize(2)
        .allMatch(line -> Table.width(line) <= 80)
        .anyMatch(line -> line.matches(" {4}日本語 title +codex {5}first  1d ago.*"));
  }

  @Test
  void wordsThatAreOfferedForPastingAreQuotedForAShell() {
    assertThat(TextOutput.arguments(SessionRef.of(codex.id(), "a; $(b)", "my work")))
        .isEqualTo("codex 'a; $(b)' --profile 'my work'");
  }

  @Test
  void theSameIdInTwoHarnessesNeedsTheHarness() {
    add(openClaw, "first", "title", DAY);

    assertThat(run("delete", "first", "--yes")).isEqualTo(2);
    assertThat(err).contains("codex first", "openclaw first");
    assertThat(codex.row(first)).isPresent();
  }

  @Test
  void aHarnessThatCannotBeReadLeavesAStartUnproven() throws IOException {
    openClaw.setReadable(false);

    assertThat(run("show", "fi")).isOne();
    assertThat(err).contains("openclaw could not be read", "say so: codex first");
    assertThat(run("show", "absent")).isOne();
    assertThat(read("codex fi")).isEqualTo("first");
    assertThat(read("first")).isEqualTo("first");

    assertThat(run("delete", "first", "--yes")).isOne();
    type("n\n");
    assertThat(run("archive", "first")).isOne();
    assertThat(err).contains("would archive codex first", "[y/N]");
    assertThat(codex.row(first).map(SessionRow::archived)).contains(false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"archive fi", "trash codex fi", "delete fi", "rename fi new", "fork fi"})
  void aChangeTakesAStartOnlyIfItShowsItsPlanAndAsks(String line) {
    say(first, "question", "answer");
    SessionRow before = codex.row(first).orElseThrow();

    assertThat(run(line.split(" ", -1))).isEqualTo(2);
    assertThat(err).contains("needs whole ids");
    type("y\n");
    assertThat(run((line + " --yes").split(" ", -1))).isEqualTo(2);
    type("n\n");
    assertThat(run(line.split(" ", -1))).isOne();
    assertThat(err).containsSubsequence("would ", "codex first \"日本語 title\"", "[y/N]");
    assertThat(codex.row(first)).contains(before);

    type("y\n");
    assertThat(run(line.split(" ", -1))).isZero();
    assertThat(out).contains("proof");
  }

  @Test
  void wholeIdsNeedNoHarnessAndNoQuestion() {
    SessionRef chat = add(openClaw, "chat", "title", DAY);

    assertThat(run("reset", "chat", "--yes")).isZero();
    assertThat(run("delete", "second", "chat", "--yes")).isZero();
    type("");
    assertThat(run("archive", "first")).isZero();

    assertThat(openClaw.row(chat)).isEmpty();
    assertThat(codex.row(second)).isEmpty();
    assertThat(codex.row(first).map(SessionRow::archived)).contains(true);
  }

  @Test
  void aDoubtAboutOneNameChangesNone() {
    add(codex, "secret", "title", DAY);
    type("y\n");

    assertThat(run("delete", "first", "sec")).isEqualTo(2);
    assertThat(run("delete", "first", "absent", "--yes")).isEqualTo(2);
    assertThat(codex.row(first)).isPresent();
  }

  @Test
  void aRestoreLooksAmongTheBackups() throws IOException {
    backUp(first);
    assertThat(run("trash", "first", "--json")).isZero();
    String backup = jsonLines().get(0).at("/backup/id").asText();
    add(codex, "fine", "in the store, and in no backup", DAY);

    assertThat(read("fi --backup " + backup)).isEqualTo("first");
    assertThat(run("restore", "fi")).isEqualTo(2);
    type("y\n");
    assertThat(run("restore", "fi")).isZero();
    assertThat(err).contains("would restore codex first", "undo     by `trash`");
    assertThat(codex.row(first)).isPresent();
  }

  @Test
  void idsComeFromStandardInput() {
    SessionRef spaced = add(codex, "with space", "title", DAY);
    SessionRef chat = add(openClaw, "chat", "title", DAY);

    assertThat(pipe("first\r\n\nwith space\n", "archive", "codex", "-")).isZero();
    assertThat(codex.row(spaced).map(SessionRow::archived)).contains(true);
    assertThat(pipe("", "delete", "-", "--yes")).isZero();
    assertThat(pipe("y\nfirst\n", "delete", "codex", "-")).isEqualTo(2);
    assertThat(pipe("fir\n", "delete", "-", "--yes")).isEqualTo(2);
    assertThat(pipe("openclaw chat\n", "delete", "codex", "-", "--yes")).isEqualTo(2);
    assertThat(codex.row(first)).isPresent();
    assertThat(pipe("second\n", "backup", "-")).isZero();
    assertThat(out).contains("backed up codex second");

    assertThat(pipe("codex\tfirst\nopenclaw chat\nsecond", "delete", "-", "--yes")).isZero();
    assertThat(codex.row(first)).isEmpty();
    assertThat(codex.row(second)).isEmpty();
    assertThat(openClaw.row(chat)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          show codex                             | 2 | Missing required parameter
          show nothing                           | 2 | whose id starts with 'nothing'
          'show '                                | 2 | whose id starts with ''
          show codex first second                | 2 | too many arguments
          show codx first                        | 3 | There is no harness 'codx'
          delete codx first --yes                | 3 | There is no harness 'codx'
          delete 01a2 01b3 --yes                 | 2 | needs whole ids
          delete first - --yes                   | 2 | not both
          rename codex first                     | 2 | 'TITLE'
          rename first                           | 2 | 'TITLE'
          rename codex first two words           | 2 | in quotes
          show openclaw/a chat --profile b       | 2 | different profiles
          """)
  void misuseIsExplained(String line, int exitCode, String words) {
    assertThat(run(line.split(" ", -1))).isEqualTo(exitCode);
    assertThat(err).contains(words);
    assertThat(codex.row(first).flatMap(SessionRow::title)).contains("日本語 title");
  }
}
