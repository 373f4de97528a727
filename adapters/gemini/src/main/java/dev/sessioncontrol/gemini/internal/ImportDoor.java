package dev.sessioncontrol.gemini.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Runs {@code gemini --session-file}, which copies a file's messages into a new conversation of the
 * folder that it runs in.
 *
 * <p>Left to itself, the command expires the project's old conversations and removes its
 * checkpoints as it starts. So it starts in a {@link QuietHome}, which leads only to the folder
 * that the new file goes into.
 */
final class ImportDoor implements Door {
  private static final String FILE = "conversation.jsonl";

  private final GeminiHome home;
  private final ChildProcesses processes;
  private final Program gemini;
  private final Path folder;
  private final SessionFile content;

  /** Takes the real path of the working folder, by which Gemini CLI knows a project. */
  ImportDoor(Change<GeminiHome> change, Path folder, SessionFile content) {
    this.home = change.home();
    this.processes = change.program().processes();
    this.gemini = change.program().locate();
    this.folder = folder;
    this.content = content;
  }

  @Override
  public String ran() {
    return ShellWords.join(
        Stream.concat(Stream.of(gemini.word()), arguments(FILE).stream()).toList());
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    try (ScratchHome scratch = ScratchHome.create()) {
      Set<ChatFile> earlier = Set.copyOf(files());
      furnish(scratch);
      Command command =
          new Command(
              gemini,
              arguments(write(scratch, deadline).toString()),
              QuietHome.environment(scratch, home.context().environment()),
              folder);
      Receipt receipt =
          processes.change(
              command,
              exit -> exit.toReceipt(GeminiHarness.NAME, exit.code() == 0),
              halfway,
              deadline);
      return Interrupts.putAside(() -> naming(receipt, earlier, StoreFiles.name(scratch.folder())));
    } catch (IOException e) {
      return Receipt.notSent(
          Reason.DOOR_FAILED,
          "The file for Gemini CLI's import could not be made: " + FileErrors.why(e) + ".");
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
  }

  /**
   * Listing the extensions ends the run before a conversation is opened. With no such flag, it
   * leaves an empty file of the new id, for which the next start removes both.
   */
  private static List<String> arguments(String file) {
    return List.of("--session-file", file, "--list-extensions");
  }

  private void furnish(ScratchHome scratch) throws IOException {
    QuietHome.furnish(scratch);
    Optional<Path> chats =
        home.projectOf(folder.toString())
            .map(project -> project.resolve("chats"))
            .filter(ChatFile::isFolder);
    if (chats.isPresent()) {
      scratch.write(QuietHome.REGISTRY, QuietHome.registry(folder, "project"));
      link(scratch, QuietHome.PROJECT + "/chats", chats.get());
    } else {
      // It has nothing to lose yet, and only Gemini CLI can give it a place in the store.
      scratch.write(QuietHome.REGISTRY, QuietHome.registry(home.registry()));
      link(scratch, QuietHome.STORE, home.store());
    }
  }

  /** Windows lets a user make one only in Developer Mode, or as an administrator. */
  private static void link(ScratchHome scratch, String name, Path target) {
    try {
      scratch.link(name, target);
    } catch (IOException e) {
      throw SessionControlException.of(
          Reason.DOOR_FAILED,
          "Gemini CLI's import is safe only with a symbolic link, which could not be made: "
              + FileErrors.why(e)
              + ". On Windows, turn on Developer Mode.");
    }
  }

  private Path write(ScratchHome scratch, Deadline deadline) throws IOException {
    return scratch.write(
        FILE,
        bytes -> {
          Writer out = new LineSeparators(new OutputStreamWriter(bytes, UTF_8));
          content.writeTo(out, deadline);
          out.flush();
        });
  }

  /**
   * Gemini CLI does not print the new id. Its note of the import has the file's path, which tells
   * this conversation from any other that was started meanwhile.
   */
  private Receipt naming(Receipt receipt, Set<ChatFile> earlier, String mark) {
    try {
      return files().stream()
          .filter(file -> !earlier.contains(file) && mentions(file, mark))
          .flatMap(file -> Chat.read(file).stream())
          .findFirst()
          .map(chat -> receipt.creating(chat.ref()))
          .orElse(receipt);
    } catch (SessionControlException e) {
      return Receipt.lost(e);
    }
  }

  private List<ChatFile> files() {
    return home.projectOf(folder.toString()).map(ChatFile::roots).orElse(List.of());
  }

  /** The note is the line after the header. */
  private static boolean mentions(ChatFile file, String mark) {
    return JsonLines.readIfPresent(
            file.path(),
            lines -> {
              Line header = lines.lineAt(0);
              Line note = header == null ? null : lines.lineAt(header.end());
              return Optional.of(note != null && lines.contains(note, mark));
            })
        .orElse(false);
  }
}
