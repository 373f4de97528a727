package dev.sessioncontrol.json;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes the API's values from a seed, with awkward text and any of their optional parts. */
final class MadeUpValues {
  private static final String[] PIECES = {
    "a", " ", "\"", "\\", "\\u0041", "\n", "\0", "\u009b", "\u2028", "é", "😀", "\ud800", "null"
  };

  private final Random random;

  MadeUpValues(long seed) {
    this.random = new Random(seed);
  }

  SessionRow row() {
    return SessionRow.builder(ref(), time())
        .title(maybe(text()))
        .cwd(maybe(text()))
        .createdAt(maybe(time()))
        .archived(random.nextBoolean())
        .pinned(maybe(random.nextBoolean()))
        .sizeBytes(maybe(count()))
        .parent(maybe(ref()))
        .model(maybe(text()))
        .gitBranch(maybe(text()))
        .surface(maybe(text()))
        .worker(maybe(ref()))
        .build();
  }

  SessionPage page() {
    return SessionPage.builder()
        .sessions(some(this::row))
        .nextCursor(maybe(text()))
        .problems(some(this::problem))
        .build();
  }

  SessionBackup backup() {
    return SessionBackup.of(text(), text(), count(), time(), row());
  }

  SessionMutationOutcome outcome() {
    Proof proof = Proof.of(oneOf(Proof.Source.values()), text());
    return SessionMutationOutcome.builder(oneOf(SessionVerb.values()), ref(), door(), proof)
        .ran(text())
        .row(maybe(row()))
        .changed(random.nextBoolean())
        .affected(some(this::ref))
        .backup(maybe(backup()))
        .notices(some(this::notice))
        .build();
  }

  SessionPlan plan() {
    return SessionPlan.builder(harnessId(), oneOf(SessionVerb.values()), door())
        .row(maybe(row()))
        .incarnation(text())
        .useMark(text())
        .wouldRun(text())
        .changes(random.nextBoolean())
        .affected(some(this::row))
        .blockers(some(this::ref))
        .activity(oneOf(Activity.values()))
        .reversible(random.nextBoolean())
        .notices(some(this::notice))
        .build();
  }

  SearchPage searchPage() {
    return SearchPage.of(
        some(() -> SearchHit.of(row(), some(this::match))), maybe(text()), some(this::problem));
  }

  UsageReport usageReport() {
    return UsageReport.of(some(this::group), group(), some(this::problem));
  }

  TranscriptPage transcriptPage() {
    return TranscriptPage.of(
        some(
            () ->
                TranscriptMessage.of(
                    oneOf(TranscriptMessage.Role.values()), text(), maybe(time()))),
        maybe(text()),
        some(this::notice));
  }

  ResumeCommand resumeCommand() {
    return ResumeCommand.builder(text())
        .arguments(some(this::text))
        .cwd(maybe(text()))
        .environment(
            some(this::text).stream().distinct().collect(toMap(name -> name, name -> text())))
        .notices(some(this::notice))
        .build();
  }

  HarnessInfo harness() {
    HarnessInfo.Builder info =
        HarnessInfo.builder(harnessId())
            .program(maybe(text()))
            .version(maybe(text()))
            .store(maybe(text()))
            .notices(some(this::notice));
    some(() -> oneOf(SessionVerb.values())).forEach(verb -> info.doors(verb, some(this::door)));
    some(() -> oneOf(SessionVerb.values())).forEach(verb -> info.closed(verb, text()));
    some(() -> oneOf(SessionVerb.values())).forEach(verb -> info.closedWhenArchived(verb, text()));
    return info.build();
  }

  SessionControlException error() {
    return SessionControlException.builder(oneOf(Reason.values()), text())
        .effect(oneOf(Effect.values()))
        .ran(maybe(text()))
        .blockers(some(this::ref))
        .notices(some(this::notice))
        .build();
  }

  <T> List<T> some(Supplier<T> each) {
    return Stream.generate(each).limit(random.nextInt(4)).toList();
  }

  <T> T oneOf(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  private UsageGroup group() {
    return UsageGroup.builder()
        .key(maybe(text()))
        .row(maybe(row()))
        .conversations(random.nextInt(1000))
        .bytes(maybe(count()))
        .tokens(TokenCounts.of(maybe(count()), maybe(count()), maybe(count()), maybe(count())))
        .cost(maybe(BigDecimal.valueOf(count(), random.nextInt(-3, 12))))
        .build();
  }

  private SearchMatch match() {
    String snippet = text();
    int end = random.nextInt(snippet.length() + 1);
    return SearchMatch.of(
        oneOf(SearchMatch.Kind.values()), snippet, random.nextInt(end + 1), end, maybe(time()));
  }

  private SessionDoor door() {
    SessionDoor.Kind kind = oneOf(SessionDoor.Kind.values());
    List<SessionDoor.Need> needs = some(() -> oneOf(SessionDoor.Need.values()));
    return kind == SessionDoor.Kind.LIVE
        ? SessionDoor.live("/reset")
        : SessionDoor.of(kind, needs.toArray(SessionDoor.Need[]::new));
  }

  private SessionProblem problem() {
    return random.nextBoolean()
        ? SessionProblem.of(harnessId(), text())
        : SessionProblem.failed(harnessId(), oneOf(Reason.values()), text());
  }

  private Notice notice() {
    return Notice.of(random.nextBoolean() ? Notice.HELD : "later_code", text());
  }

  private SessionRef ref() {
    return SessionRef.of(harnessId(), text(), maybe("work"));
  }

  private HarnessId harnessId() {
    return random.nextBoolean() ? HarnessId.HERMES : HarnessId.CODEX;
  }

  private Instant time() {
    return Instant.ofEpochSecond(random.nextLong() >> 24, random.nextInt(1_000_000_000));
  }

  private long count() {
    return random.nextLong() >>> random.nextInt(1, 64);
  }

  private String text() {
    return some(() -> oneOf(PIECES)).stream().collect(joining());
  }

  private <T> T maybe(T value) {
    return random.nextBoolean() ? value : null;
  }
}
