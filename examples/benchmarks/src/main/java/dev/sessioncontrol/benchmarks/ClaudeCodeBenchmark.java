package dev.sessioncontrol.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.it.Lab;
import dev.sessioncontrol.it.RealClaude;
import java.io.BufferedReader;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/** Listing every transcript, beside the Agent SDK in a Node that is as warm as this JVM. */
final class ClaudeCodeBenchmark {
  private static final int COUNT = 2_000;
  private static final String LIST_FOR_EACH_LINE =
      """
      import { createInterface } from "node:readline";
      const sdk = await import(process.argv[1]);
      for await (const line of createInterface(process.stdin)) console.log((await sdk.listSessions()).length);
      """;

  private ClaudeCodeBenchmark() {}

  static void run(Path scratch, Report report) throws Exception {
    try (RealClaude claude = new RealClaude(scratch);
        SessionControl kept = claude.open()) {
      int size = Stores.claudeCode(claude, COUNT, true);
      Path sdk =
          Lab.installed(
              "claude-code-"
                  + RealClaude.VERSION
                  + "/lib/node_modules/@anthropic-ai/claude-agent-sdk/sdk.mjs");
      Process node =
          claude
              .lab
              .process(
                  List.of(
                      Lab.installed("node-24.16.0/bin/node").toString(),
                      "--input-type=module",
                      "--eval",
                      LIST_FOR_EACH_LINE,
                      sdk.toString()))
              .start();
      try (Writer requests = node.outputWriter(UTF_8);
          BufferedReader counts = node.inputReader(UTF_8)) {
        Timing.Work fresh =
            round -> {
              try (SessionControl control = claude.open()) {
                listAll(control);
              }
            };
        Timing.Work again = round -> listAll(kept);
        Timing.medians(30, 1, fresh, again);
        double[] millis =
            Timing.medians(
                5,
                15,
                fresh,
                again,
                round -> {
                  requests.append('\n').flush();
                  assertThat(counts.readLine()).isEqualTo(Integer.toString(COUNT));
                });
        String work = "all of 2,000 Claude Code transcripts of " + size / 1000 + " KB, ";
        report.faster(
            work + "our cache empty", millis[0], "the SDK's `listSessions()`", millis[2], 8);
        report.faster(
            work + "nothing changed", millis[1], "the SDK's `listSessions()`", millis[2], 60);
      } finally {
        Lab.stop(node);
      }
    }
  }

  private static void listAll(SessionControl control) {
    assertThat(
            control
                .list(SessionQuery.builder().harnesses(HarnessId.CLAUDE_CODE).limit(COUNT).build())
                .sessions())
        .hasSize(COUNT);
  }
}
