package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.FlowLayout;
import java.util.List;
import java.util.StringJoiner;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTextArea;

/** Shows what a trash, a delete or a discard would do, and asks. */
final class PlanBar {
  private static final int MOST_NAMED = 5;
  private static final String FOR_GOOD = "This cannot be undone.";

  private final JPanel view = new JPanel(new BorderLayout(16, 4));
  private final JLabel question = Looks.bold(Looks.label(""));
  private final JTextArea details = Looks.paragraph("plan");
  private final JButton confirm = new JButton("Delete");
  private Runnable onConfirm = () -> {};

  PlanBar() {
    JButton cancel = new JButton("Cancel");
    cancel.addActionListener(event -> dismiss());
    confirm.addActionListener(event -> onConfirm.run());
    confirm.setForeground(Color.WHITE);
    JPanel buttons = new JPanel(new FlowLayout(FlowLayout.RIGHT, 6, 0));
    buttons.add(cancel);
    buttons.add(confirm);
    view.add(question, BorderLayout.NORTH);
    view.add(details, BorderLayout.CENTER);
    view.add(buttons, BorderLayout.EAST);
    dismiss();
  }

  JComponent view() {
    return view;
  }

  void askToTrash(SessionPlan plan, Runnable onConfirm) {
    String after =
        plan.reversible()
            ? "A backup is kept, from which it can be restored."
            : "A backup is kept, which can be read but not restored.";
    ask("Trash", plan, after, onConfirm);
  }

  void askToDelete(SessionPlan plan, Runnable onConfirm) {
    ask("Delete", plan, plan.reversible() ? "" : FOR_GOOD, onConfirm);
  }

  void askToDiscard(SessionBackup backup, Runnable onConfirm) {
    question.setText("Discard the backup of “" + Looks.title(backup.row()) + "”?");
    details.setText("Removes: " + backup.path() + "\n" + FOR_GOOD);
    show("Discard", Looks.DANGER, true, onConfirm);
  }

  void dismiss() {
    onConfirm = () -> {};
    confirm.setEnabled(false);
    view.setVisible(false);
  }

  private void ask(String verb, SessionPlan plan, String after, Runnable onConfirm) {
    question.setText(verb + " “" + plan.row().map(Looks::title).orElse("") + "”?");
    details.setText((describe(plan) + "\n" + after).strip());
    boolean possible = plan.blockers().isEmpty() && plan.activity() != Activity.BUSY;
    show(verb, plan.reversible() ? Looks.ACCENT : Looks.DANGER, possible, onConfirm);
  }

  private void show(String verb, Color color, boolean possible, Runnable onConfirm) {
    this.onConfirm = onConfirm;
    confirm.setText(verb);
    confirm.setBackground(color);
    confirm.setEnabled(possible);
    view.setBorder(
        BorderFactory.createCompoundBorder(
            BorderFactory.createMatteBorder(2, 0, 0, 0, color),
            BorderFactory.createEmptyBorder(10, 12, 6, 6)));
    view.setVisible(true);
  }

  private static String describe(SessionPlan plan) {
    StringJoiner lines = new StringJoiner("\n");
    lines.add("Runs: " + plan.wouldRun());
    if (!plan.affected().isEmpty()) {
      lines.add("Goes along: " + some(plan.affected().stream().map(Looks::title).toList()));
    }
    if (!plan.blockers().isEmpty()) {
      lines.add("Must go first: " + some(plan.blockers().stream().map(SessionRef::id).toList()));
    }
    if (plan.activity() == Activity.BUSY) {
      lines.add("It is in use.");
    }
    plan.warnings().forEach(lines::add);
    return lines.toString();
  }

  private static String some(List<String> names) {
    int unnamed = names.size() - MOST_NAMED;
    return unnamed <= 0
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, MOST_NAMED)) + " and " + unnamed + " more";
  }
}
