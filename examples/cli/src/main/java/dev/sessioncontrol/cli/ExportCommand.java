package dev.sessioncontrol.cli;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.history.SessionExport;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.internal.Checks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Save a whole conversation as Markdown, a web page or, with --json, JSON lines.",
    sortOptions = false)
final class ExportCommand implements Callable<Integer> {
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
      names = "--format",
      paramLabel = "FORMAT",
      description = "md, html or jsonl. Default: as the file's name ends, or else md.")
  private @Nullable String format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "The file to write. Default: standard output.")
  private @Nullable Path output;

  ExportCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    SessionExport.Format chosen = format();
    try (SessionControl control = target.open(cli, words)) {
      SessionRef ref = target.toRead(cli, control, words, backup.among());
      SessionExport export =
          backup
              .find(control, ref)
              .map(found -> SessionExport.ofBackup(control, found, chosen))
              .orElseGet(() -> SessionExport.of(control, ref, chosen));
      List<Notice> notices =
          output == null ? export.writeTo(cli.terminal().rawOut()) : export.writeTo(output);
      notices.forEach(cli.terminal()::warn);
    } catch (IOException e) {
      // Standard output tells of its own failure.
      if (output != null) {
        throw Checks.failure(
            Reason.DOOR_FAILED, "Cannot write " + output + ": " + FileErrors.why(e) + ".", e);
      }
    }
    return 0;
  }

  private SessionExport.Format format() {
    if (format == null) {
      String name = String.valueOf(output);
      return cli.json()
          ? SessionExport.Format.JSON_LINES
          : named(name.substring(name.lastIndexOf('.') + 1)).orElse(SessionExport.Format.MARKDOWN);
    }
    SessionExport.Format named =
        named(format).orElseThrow(() -> Cli.invalid("--format must be md, html or jsonl."));
    if (cli.json() && output == null && named != SessionExport.Format.JSON_LINES) {
      throw Cli.invalid(
          "--json prints JSON lines. For " + format + ", leave it out or add --output.");
    }
    return named;
  }

  private static Optional<SessionExport.Format> named(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "md", "markdown" -> Optional.of(SessionExport.Format.MARKDOWN);
      case "html", "htm" -> Optional.of(SessionExport.Format.HTML);
      case "jsonl", "json" -> Optional.of(SessionExport.Format.JSON_LINES);
      default -> Optional.empty();
    };
  }
}
