package dev.sessioncontrol.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Omissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "show",
    description = "Print the newest messages of a conversation, or all of them.",
    sortOptions = false)
final class ShowCommand implements Callable<Integer> {
  private final Cli cli;

  @Parameters(
      arity = "1..*",
      paramLabel = Naming.ONE,
      hideParamSyntax = true,
      description = Naming.HELP_FOR_READING)
  private List<String> words = List.of();

  @Mixin private final Target target = new Target();

  @Mixin private final BackupChoice backup = new BackupChoice();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most messages, up to 50. Default: 20.")
  private @Nullable Integer limit;

  @Option(names = "--all", description = "Print every message.")
  private boolean all;

  @Option(names = "--tools", description = "Print the calls of tools and their results too.")
  private boolean tools;

  @Option(names = "--cursor", paramLabel = "CURSOR", description = "Go on to older messages.")
  private @Nullable String cursor;

  ShowCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    if (all && limit != null) {
      throw Cli.invalid("Give --limit or --all, not both.");
    }
    boolean readsEntries = all || tools || backup.isGiven();
    if (cursor != null && readsEntries) {
      throw Cli.invalid(
          "--cursor pages through messages alone, so it takes no --all, --tools or --backup.");
    }
    int count = requireNonNullElse(limit, TranscriptPage.DEFAULT_LIMIT);
    try (SessionControl control = target.open(cli, words)) {
      SessionRef ref = target.toRead(cli, control, words, backup.among());
      if (readsEntries) {
        showEntries(control, ref, Checks.limit(count, TranscriptPage.MAX_LIMIT));
      } else {
        cli.output().transcript(control.transcript(ref, cursor, count));
      }
    }
    return 0;
  }

  private void showEntries(SessionControl control, SessionRef ref, int most) {
    try (Stream<SessionEntry> entries =
        backup
            .find(control, ref)
            .map(control::backupEntries)
            .orElseGet(() -> control.entries(ref))) {
      Iterator<SessionEntry> shown = entries.filter(this::isShown).iterator();
      cli.output().entries(all ? shown : newest(shown, most));
    }
  }

  private boolean isShown(SessionEntry entry) {
    return switch (entry.kind()) {
      case USER, ASSISTANT -> true;
      case TOOL_CALL, TOOL_RESULT -> tools;
      case REASONING, COMPACTION -> false;
      case CONTEXT -> Omissions.notice(entry, Notice.UNREADABLE).isPresent();
    };
  }

  private Iterator<SessionEntry> newest(Iterator<SessionEntry> entries, int most) {
    Deque<SessionEntry> newest = new ArrayDeque<>();
    boolean hasOlder = false;
    while (entries.hasNext()) {
      newest.add(entries.next());
      if (newest.size() > most) {
        newest.remove();
        hasOlder = true;
      }
    }
    if (hasOlder) {
      cli.terminal().note("There are older messages. Use --all.");
    }
    return newest.iterator();
  }
}
