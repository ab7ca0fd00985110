;;; A Goofspiel engine for SBCL. It speaks the protocol of docs/protocol.md, and gets its bids in one of two ways:
;;;
;;;   sbcl --script engine.lisp table average.lisp             from a table that `gops export` has written
;;;   sbcl --script engine.lisp ask gops engine equilibrium    from the program that the other words name
;;;
;;; It draws its own card. With --mix before `table` or `ask` it answers with its whole mix, as `gops exploit` needs.
;;; A mix is a list of (card . weight).

(setf *read-eval* nil
      *read-default-float-format* 'double-float)

(defun split (text separator)
  (loop for start = 0 then (1+ end)
        for end = (position separator text :start start)
        collect (subseq text start end)
        while end))

;;; Reading a question

(defun field (question key)
  (loop for word in (split question #\Space)
        for (name value) = (split word #\=)
        when (string= name key) return value))

(defun number-field (question key)
  (parse-integer (field question key)))

(defun cards-field (question key)
  (mapcar #'parse-integer (split (field question key) #\,)))

;;; Playing a table of thresholds

(defconstant +draws+ 130)
(defvar *thresholds* (make-hash-table))

(defun set-card-list (prize thresholds)
  "A table's file calls this once for each prize."
  (setf (gethash prize *thresholds*) thresholds))

(defun draws-giving (card thresholds)
  "A draw from 1 to 130 gives the card of the last threshold that is not above it, or else the ace."
  (let ((from (if (= card 1) 1 (max 1 (nth (1- card) thresholds))))
        (below (max 1 (or (nth card thresholds) (1+ +draws+)))))
    (- below from)))

(defun table-mix (hand prize)
  "Only the draws that give a card in hand count. Drawing again until one does would never end if there is none,
so then all the cards in hand are equally likely."
  (let ((thresholds (gethash prize *thresholds*)))
    (or (loop for card in hand
              for draws = (if thresholds (draws-giving card thresholds) 0)
              when (plusp draws) collect (cons card draws))
        (loop for card in hand collect (cons card 1)))))

(defun table-player (file)
  (load file)
  (lambda (question)
    (table-mix (cards-field question "mine") (number-field question "showing"))))

;;; Asking `gops engine`

(defun read-mix (answer)
  (when (eql 0 (search "error" answer))
    (error "gops answered: ~a" answer))
  (loop for word in (split answer #\Space)
        for (card weight) = (split word #\:)
        collect (cons (parse-integer card) (if weight (read-from-string weight) 1))))

(defun ask (gops &key rules mine theirs prizes showing (lead 0) (pot 0))
  "The mix for a position. The hands and the prizes are lists of numbers, and the prizes include the one showing."
  (let ((input (sb-ext:process-input gops)))
    (format input "bid ~a mine=~{~d~^,~} theirs=~{~d~^,~} prizes=~{~d~^,~} showing=~d lead=~d pot=~d~%"
            rules mine theirs prizes showing lead pot)
    (finish-output input))
  (read-mix (read-line (sb-ext:process-output gops))))

(defun asking-player (command)
  "The program is started once, and ends when this one does."
  (let ((gops (sb-ext:run-program (first command) (rest command)
                                  :search t :wait nil :input :stream :output :stream :error t)))
    (lambda (question)
      (ask gops
           :rules (format nil "~{~a=~a~^ ~}" (loop for key in '("cards" "objective" "ties" "order" "prize_deck")
                                                   when (field question key) append (list key (field question key))))
           :mine (cards-field question "mine")
           :theirs (cards-field question "theirs")
           :prizes (cards-field question "prizes")
           :showing (number-field question "showing")
           :lead (number-field question "lead")
           :pot (number-field question "pot")))))

;;; Answering

(defun draw (mix)
  (loop with left = (* (random 1d0) (reduce #'+ mix :key #'cdr))
        for (card . weight) in mix
        until (minusp (decf left weight))
        finally (return card)))

(defun serve (player whole-mix)
  (loop for question = (read-line *standard-input* nil)
        while question
        do (let ((mix (funcall player question)))
             (if whole-mix
                 (format t "~{~a:~a~^ ~}~%" (loop for (card . weight) in mix append (list card weight)))
                 (format t "~d~%" (draw mix)))
             (finish-output))))

(let* ((words (rest sb-ext:*posix-argv*))
       (whole-mix (when (equal (first words) "--mix") (pop words)))
       (way (pop words))
       (seed (sb-ext:posix-getenv "GOPS_SEED")))
  (setf *random-state* (sb-ext:seed-random-state (if seed (parse-integer seed) t)))
  (cond ((and words (equal way "table")) (serve (table-player (first words)) whole-mix))
        ((and words (equal way "ask")) (serve (asking-player words) whole-mix))
        (t (format *error-output* "Usage: sbcl --script engine.lisp [--mix] table FILE | ask COMMAND...~%")
           (sb-ext:exit :code 2))))
