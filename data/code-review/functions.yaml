- id: discount
  code: |
    // Prices are in dollars and cents, such as 19.99.
    function applyDiscount(price, rate) {
      return Math.floor(price - price * rate);
    }
- id: average
  code: |
    function averageRating(ratings) {
      let total = 0;
      for (let i = 0; i <= ratings.length; i++) total += ratings[i];
      return total / ratings.length;
    }
- id: find-user
  code: |
    function findUser(db, name) {
      return db.query("SELECT * FROM users WHERE name = '" + name + "'")[0];
    }
