package com.example.app;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.nativestore.NativeStore;
import java.nio.file.Path;
import java.util.Map;

/** Archives a conversation of the native store, and asks for one of a harness that it left out. */
public final class Main {
  private Main() {}

  /** Takes the folder for the store. */
  public static void main(String[] args) {
    if (args.length != 1) {
      System.err.println("Usage: one-adapter EMPTY_FOLDER");
      System.exit(2);
    }
    Path folder = Path.of(args[0]).toAbsolutePath();
    SessionRef chat = NativeStore.at(folder).create("Fix the build", folder);

    try (SessionControl control =
        LocalSessionControl.builder()
            .environment(Map.of())
            .home(HarnessId.SUPERCODE, folder)
            .build()) {
      System.out.println("supercode archived: " + control.archive(chat).proof());
      control.find(SessionRef.of(HarnessId.CODEX, "019b0000-0000-7000-8000-000000000001"));
    } catch (SessionControlException e) {
      System.out.println(e.reason() + ": " + e.getMessage());
    }
  }
}
