package dev.sessioncontrol.host.internal.process;

import dev.sessioncontrol.host.internal.threads.Log;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;

/** A program, such as a pager, that reads our text and shows it on this process's terminal. */
public final class Viewer {
  private final Process process;

  private Viewer(Process process) {
    this.process = process;
  }

  public static Viewer start(Command command) {
    return new Viewer(
        command.start(List.of(), builder -> builder.inheritIO().redirectInput(Redirect.PIPE)));
  }

  /** Returns false if the program reads no more. It blocks while the program's user is reading. */
  public boolean write(byte[] bytes) {
    return ChildProcess.write(process, bytes);
  }

  /**
   * Ends the text, and returns the program's exit code. An interrupt does not end the wait, since
   * the program would be left holding the terminal.
   */
  public int finish() {
    Log.closing(process.getOutputStream());
    return process.onExit().join().exitValue();
  }
}
