package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionProblem;
import java.awt.BorderLayout;
import java.awt.Color;
import java.util.List;
import java.util.StringJoiner;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JPanel;
import javax.swing.JTextArea;

/** Says how the last change went, and which stores cannot be read. */
final class StatusLine {
  private final JPanel view = new JPanel(new BorderLayout(16, 0));
  private final JTextArea last = Looks.paragraph("status");
  private final JTextArea problems = Looks.paragraph("problems");
  private final JButton undo = new JButton("Undo");
  private Runnable onUndo = () -> {};

  StatusLine() {
    view.setBorder(BorderFactory.createEmptyBorder(6, 12, 8, 12));
    view.add(problems, BorderLayout.NORTH);
    view.add(last, BorderLayout.CENTER);
    view.add(undo, BorderLayout.EAST);
    undo.addActionListener(event -> onUndo.run());
    problems.setForeground(Looks.warning());
    showProblems(List.of());
    showNote("Changes made elsewhere appear here as they happen.");
  }

  JComponent view() {
    return view;
  }

  void showNote(String text) {
    show(text, Looks.muted());
  }

  /** Adds a button to what was said last. It goes with that. */
  void offerUndo(Runnable onUndo) {
    this.onUndo = onUndo;
    undo.setVisible(true);
  }

  void showOutcome(String done, SessionMutationOutcome outcome) {
    StringJoiner text = new StringJoiner(" ");
    text.add((outcome.changed() ? done : "Nothing to do") + ".");
    text.add("Read back: " + outcome.proof().evidence() + ".");
    outcome.warnings().forEach(text::add);
    show(text.toString(), outcome.warnings().isEmpty() ? Looks.muted() : Looks.warning());
  }

  void showFailure(Throwable failure) {
    Effect effect =
        failure instanceof SessionControlException known ? known.effect() : Effect.UNKNOWN;
    String state =
        switch (effect) {
          case NONE -> "Nothing was changed. ";
          case PARTIAL -> "Only a part was done. ";
          case UNKNOWN -> "The result is not known. ";
        };
    show(state + failure.getMessage(), Looks.warning());
  }

  void showProblems(List<SessionProblem> all) {
    problems.setText(Looks.problems(all));
    problems.setVisible(!all.isEmpty());
  }

  private void show(String text, Color color) {
    last.setText(text);
    last.setForeground(color);
    onUndo = () -> {};
    undo.setVisible(false);
  }
}
