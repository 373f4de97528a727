package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/**
 * Runs {@code gemini --delete-session} so that it can reach one conversation only.
 *
 * <p>Left to itself, the command expires old conversations as it starts, reads an id that it does
 * not find as a position in its list, and removes every file that has the id's first characters. So
 * it starts in a {@link StandInHome}, where its list has a single entry. It is let into the real
 * project only as it reads that entry, and only if no other conversation has those characters.
 */
final class DeleteDoor implements Door {
  private final HarnessContext context;
  private final ChildProcesses processes;
  private final Program gemini;
  private final Program pipeMaker;
  private final String id;

  /** The id under which Gemini CLI gets to know the conversation, which is never a number. */
  private final String alias;

  private final Set<Path> projects = new TreeSet<>();
  private String projectHash = "";

  DeleteDoor(Change<GeminiHome> change) {
    this.context = change.home().context();
    this.processes = change.program().processes();
    this.gemini = change.program().locate();
    this.pipeMaker = GateFile.maker(context);
    this.id = change.id();
    this.alias = Character.isLetter(id.charAt(0)) ? id : "id-" + id;
  }

  @Override
  public String ran() {
    return ShellWords.join(List.of(gemini.word(), "--delete-session", alias));
  }

  /** Takes the files of one conversation, and refuses if they cannot be deleted safely. */
  void aimAt(List<Chat> copies) {
    copies.forEach(this::checkCanDelete);
    projectHash = copies.get(0).projectHash();
    projects.clear();
    copies.forEach(copy -> projects.add(copy.file().project()));
    projects.forEach(this::checkSparesOthers);
  }

  /** Returns the projects' folders that hold a file of the conversation. */
  Set<Path> projects() {
    return projects;
  }

  /** Runs the command once for each project, and stops at the first that fails. */
  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    boolean sent = false;
    for (Path project : projects) {
      Receipt receipt = deleteIn(project, halfway, deadline);
      if (receipt.status() != Receipt.Status.OK) {
        return sent ? Door.ofLaterStep(receipt) : receipt;
      }
      sent = true;
    }
    return Receipt.ok();
  }

  private void checkCanDelete(Chat chat) {
    if (chat.file().parent() != null) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "Gemini CLI deletes a subagent's conversation only with its parent, "
              + chat.file().parent()
              + ".");
    }
    if (id.length() < ChatFile.SHORT_ID || ChatFile.shortId(id).contains("-")) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "Gemini CLI's command cannot delete a conversation whose id has under 8 characters before"
              + " its first hyphen. Resume it, and leave with /quit --delete.");
    }
  }

  /** Refuses if a file that is not known to be this conversation's would go too. */
  private void checkSparesOthers(Path project) {
    for (ChatFile file : ChatFile.roots(project)) {
      Chat other = file.isNamedFor(id) ? Chat.read(file).orElse(null) : null;
      if (other != null && !(other.id().equals(id) && other.projectHash().equals(projectHash))) {
        throw Refs.blockedBy(
            other.ref(),
            Reason.BLOCKED,
            "Gemini CLI goes by the first 8 characters of an id, and would delete "
                + other.id()
                + " too. Resume this conversation, and leave with /quit --delete.");
      }
    }
  }

  /** Deletes the conversation's files in one project's folder. */
  private Receipt deleteIn(Path project, BooleanSupplier halfway, Deadline deadline) {
    AtomicBoolean admitted = new AtomicBoolean();
    AtomicReference<SessionControlException> refusal = new AtomicReference<>();
    Receipt receipt;
    try (ScratchHome scratch = ScratchHome.create()) {
      StandInHome home = StandInHome.furnish(scratch, id);
      GateFile.Keeper keeper =
          () -> {
            home.unlinkGate();
            try {
              // Again, since Gemini CLI has taken seconds to get here.
              checkSparesOthers(project);
              checkStillThere(project);
              home.leadTo(project, deadline);
            } catch (SessionControlException e) {
              refusal.set(e);
              return "";
            }
            admitted.set(true);
            return StandInHome.conversation(alias);
          };
      GateFile gate =
          GateFile.open(scratch, StandInHome.GATE, pipeMaker, processes, keeper, deadline);
      try (gate) {
        receipt = run(home, halfway, deadline);
      }
    } catch (IOException e) {
      return Receipt.notSent(
          Reason.DOOR_FAILED, "No scratch home could be made: " + FileErrors.why(e) + ".");
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
    if (admitted.get()) {
      return receipt;
    }
    SessionControlException refused = refusal.get();
    if (refused != null) {
      return Receipt.notSent(refused);
    }
    return receipt.status() == Receipt.Status.OK
        ? Receipt.notSent(
            Reason.NOT_VERIFIED,
            "Gemini CLI ended without looking for the conversation. This release may keep its"
                + " files in another way.")
        : Receipt.notSent(receipt.reason(), receipt.message());
  }

  /** Gemini CLI would report the delete of a conversation that something else has removed. */
  private void checkStillThere(Path project) {
    if (ChatFile.roots(project).stream().noneMatch(file -> file.isNamedFor(id))) {
      throw SessionControlException.of(
          Reason.NOT_FOUND, "The conversation's file went while Gemini CLI was starting.");
    }
  }

  private Receipt run(StandInHome home, BooleanSupplier halfway, Deadline deadline) {
    Command command =
        new Command(
            gemini,
            List.of("--delete-session", alias),
            QuietHome.environment(home.scratch(), context.environment()),
            home.workingFolder());
    return processes.change(command, DeleteDoor::receipt, halfway, deadline);
  }

  private static Receipt receipt(ChildProcesses.Exit exit) {
    return exit.toReceipt(
        GeminiHarness.NAME, exit.code() == 0 && !exit.stderr().contains("Failed to delete"));
  }
}
